{% load static %}// Shows pushed alerts, and keeps one page to say that the site is out of reach. Games are never cached.
const CACHE = "{% static '' %}";
const OFFLINE = "{% url 'offline' %}";
const FILES = [{% for name in files %}"{% static name %}", {% endfor %}OFFLINE];

self.addEventListener("install", (event) => {
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(FILES)).then(() => self.skipWaiting()));
});

self.addEventListener("activate", (event) => {
  const dropOld = (names) => Promise.all(names.filter((name) => name !== CACHE).map((name) => caches.delete(name)));
  // With preloading, a page's request does not wait for this worker to wake.
  event.waitUntil(self.registration.navigationPreload?.enable());
  event.waitUntil(caches.keys().then(dropOld).then(() => self.clients.claim()));
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.mode === "navigate") {
    const page = Promise.resolve(event.preloadResponse).then((preloaded) => preloaded ?? fetch(request));
    event.respondWith(page.catch(() => caches.match(OFFLINE, { ignoreVary: true })));
  } else if (FILES.includes(path)) {
    event.respondWith(caches.match(path, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  }
});

const TAG = "alert";
const BURST_MS = 60_000;

self.addEventListener("push", (event) => event.waitUntil(showAlert(event.data.json())));

// Every push must show something, or the browser ends the subscription.
async function showAlert({ title, body, url, waiting, isTest }) {
  const earlier = await self.registration.getNotifications({ tag: TAG });
  const lastSound = Math.max(0, ...earlier.map(({ data }) => data.soundedAt));
  const silent = !isTest && Date.now() - lastSound < BURST_MS;
  for (const alert of earlier) alert.close(); // Safari does not replace by tag
  const data = { url, soundedAt: silent ? lastSound : Date.now() };
  const icon = "{% static 'art/icon-192.png' %}";
  await self.registration.showNotification(title, { body, data, icon, silent, tag: TAG, renotify: !silent });
  await navigator.setAppBadge?.(waiting).catch(() => {});
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(goTo(event.notification.data?.url));
});

// A page's own notification names no address, since that page is the place.
async function goTo(url) {
  const [page] = await self.clients.matchAll({ type: "window" });
  if (!page) return self.clients.openWindow(url ?? "{% url 'next_waiting' %}");
  return Promise.all([page.focus(), url && page.navigate(url)]);
}
