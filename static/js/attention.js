// What waits for the player: in the tab's title and icon, and in the header.
import { notify } from "./alerts.js";
import { all, delegate, isYourTurn, on, toast } from "./dom.js";
import { stillness } from "./motion.js";

const title = document.title;
const icon = document.querySelector("link[rel=icon]");
const plainIcon = icon.href;
const nextButton = document.getElementById("next-waiting");
const unread = document.getElementById("unread");
const words = (text) => new Set(text.split(" ").filter(Boolean));
let waiting = new Set();
let online = new Set();
let isFirstStatus = true;
let lastVisited = null;

on("status", (status) => {
  const wasWaiting = waiting;
  waiting = words(status.waiting);
  // A table can overtake a status that was read before its move.
  all(".table").forEach(noteTurn);
  online = words(status.online);
  if (!isFirstStatus && [...waiting].some((game) => !wasWaiting.has(game))) notify("turn", "It is your turn.");
  if (Number(status.unread) > Number(unread.textContent)) notify("inbox", "There is something new in your inbox.");
  unread.textContent = status.unread;
  unread.hidden = status.unread === "0";
  isFirstStatus = false;
  show();
});

on("shown", ({ fresh, old }) => {
  const { game, say, state } = fresh.dataset;
  if (old && !fresh.isConnected) return;
  if (isYourTurn(fresh) && !waiting.has(game)) notify("turn", say);
  if (state === "over" && old?.dataset.state === "opponent") notify("result", say);
  if (old?.dataset.state === "opponent" && state === "draw") online.add(fresh.querySelector(".presence")?.dataset.player);
  noteTurn(fresh);
  show();
});

function noteTurn(table) {
  waiting[isYourTurn(table) ? "add" : "delete"](table.dataset.game);
}

function show() {
  const count = waiting.size;
  if (document.title !== (count ? `(${count}) ${title}` : title)) {
    document.title = count ? `(${count}) ${title}` : title;
    icon.href = count ? countIcon(count) : plainIcon;
    navigator.setAppBadge?.(count).catch(() => {});
  }
  nextButton.classList.toggle("idle", !count);
  nextButton.querySelector(".count").textContent = count;
  for (const dot of all(".presence")) {
    const isOnline = dot.classList.toggle("online", online.has(dot.dataset.player));
    dot.title = dot.ariaLabel = isOnline ? "online" : "away";
  }
}

function countIcon(count) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 64 64">
    <rect x="8" y="1" width="48" height="62" rx="9" fill="#e3b95c" stroke="#14523f" stroke-width="3"/>
    <text x="32" y="47" font-family="sans-serif" font-size="${count > 9 ? 34 : 46}" font-weight="700"
      text-anchor="middle" fill="#2a1f05">${Math.min(count, 99)}</text></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** Go round the waiting games on this page, or to the home page if the next is not here. */
export function goToNext() {
  const tables = all(".table");
  const here = tables.indexOf(document.activeElement.closest(".table") ?? document.getElementById(lastVisited));
  const next = [...tables.slice(here + 1), ...tables.slice(0, here + 1)].find(isYourTurn);
  if (!waiting.size) return toast("No game is waiting for you.");
  if (!next || (!document.getElementById("tables") && waiting.size > 1)) return location.assign(nextButton.href);
  lastVisited = next.id;
  next.querySelector(".drawn, .stock").focus({ preventScroll: true });
  next.scrollIntoView({ block: "start", behavior: stillness.matches ? "auto" : "smooth" });
}

delegate("click", "#next-waiting", (_, event) => {
  event.preventDefault();
  goToNext();
});
