// This browser's push subscription, and the site's copy of it.
import { parse, remembered } from "./dom.js";

const { user: player, login } = document.body.dataset;
const lodged = remembered("push", {}); // what the site was last told, and by whom

export const isSubscribed = () => lodged.get().player === player && !obstacle();

/** Returns why this browser can take no push, or null. */
export function obstacle() {
  if (!isSecureContext) return "http";
  // Only Safari on an iPhone or iPad has a `standalone` and a touch screen.
  if (!window.PushManager) return navigator.standalone === false && navigator.maxTouchPoints ? "home-screen" : "unsupported";
  if (!window.Notification || !navigator.serviceWorker) return "unsupported";
  return Notification.permission === "denied" ? "denied" : null;
}

/** Call from a tap. Throws an error whose message is for the player. */
export async function subscribe() {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("Notifications were not allowed, so alerts are off.");
  const applicationServerKey = await ask("/accounts/alerts/key/");
  const { pushManager } = await navigator.serviceWorker.ready;
  // Afresh: an old one may be dead, or for another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }).catch(() => {
    throw new Error("This browser could not reach its push service. Some have a setting that turns push off, and a private window has none.");
  });
  await lodge(subscription);
}

export async function unsubscribe() {
  lodged.set({});
  const { pushManager } = await navigator.serviceWorker.ready;
  await (await pushManager.getSubscription())?.unsubscribe();
}

/** Tells the site again after a new login or password, or if the browser has changed the address. */
export async function keepUp() {
  const last = lodged.get();
  if (!last.player || obstacle()) return;
  if (last.player !== player) return unsubscribe();
  const subscription = await (await navigator.serviceWorker.ready).pushManager.getSubscription();
  if (!subscription) lodged.set({});
  else if (last.login !== login || last.endpoint !== subscription.endpoint || last.zone !== zone()) await lodge(subscription);
}

const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

async function lodge(subscription) {
  const { endpoint, keys } = subscription.toJSON();
  await ask("/accounts/alerts/devices/", { method: "POST", body: new URLSearchParams({ endpoint, ...keys }) });
  lodged.set({ player, login, endpoint, zone: zone() });
}

async function ask(url, options) {
  const headers = { "X-CSRFToken": document.body.dataset.csrf, "HX-Request": "true" };
  const response = await fetch(url, { ...options, headers }).catch(() => null);
  const text = (await response?.text()) ?? "";
  if (response?.ok && !response.headers.has("HX-Redirect")) return text;
  throw new Error(parse(text).querySelector(".refusal")?.textContent ?? "The site did not answer, so alerts are still off. Please try again.");
}
