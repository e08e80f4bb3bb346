{% load static %}// Keeps one page, to say that the site is out of reach. Games are never cached.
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

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const show = ([page]) => (page ? page.focus() : self.clients.openWindow("{% url 'next_waiting' %}"));
  event.waitUntil(self.clients.matchAll({ type: "window" }).then(show));
});
