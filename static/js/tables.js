// Puts each table that arrives in its place, keeping what the player was doing there.
import { post } from "./connection.js";
import { all, announce, delegate, emit, handCards, isOnScreen, isYourTurn, on, orderOf, tableOf } from "./dom.js";
import { celebrate, dealIn, positions, travel } from "./motion.js";
import { play } from "./sound.js";

const room = document.getElementById("tables");
const heldBack = new Map();

on("table", (fresh) => {
  const old = tableOf(fresh.dataset.game);
  if (old && Number(fresh.dataset.version) < Number(old.dataset.version)) return;
  if (old?.querySelector(".dragged")) return void heldBack.set(old.id, fresh);
  if (old) replace(old, fresh);
  else if (room && fresh.dataset.state !== "over") add(fresh);
  shareTally(fresh);
  emit("shown", { fresh, old });
});

on("dropped", (table) => {
  const fresh = heldBack.get(table.id);
  if (heldBack.delete(table.id)) emit("table", fresh);
});

// New games go last, so that nothing moves under the pointer.
function add(fresh) {
  room.append(fresh);
  dealIn(fresh);
  play("deal");
  announce(`New game: ${fresh.ariaLabel}. ${fresh.dataset.say}`);
}

function replace(old, fresh) {
  const moved = fresh.dataset.version !== old.dataset.version;
  if (!moved && ("pending" in old.dataset || old.dataset.state === "over")) return;
  // An answer to an earlier arrangement must not undo a later one.
  if (!moved && old.dataset.arranging && old.dataset.arranging !== orderOf(handCards(fresh))) return;
  const before = positions(old);
  const focusOn = old.contains(document.activeElement) && focusFinder(old, fresh);
  if (fresh.dataset.state !== "over") {
    all("details", old).forEach((was, place) => (all("details", fresh)[place].open = was.open));
  }
  keepSize(old, fresh);
  old.replaceWith(fresh);
  if (focusOn) (focusOn() ?? fresh).focus({ preventScroll: true });
  travel(fresh, before);
  if (moved) react(old, fresh);
}

// Neither a result nor the end of the first game's pointers may pull up what lies below.
function keepSize(old, fresh) {
  const pointer = old.querySelector(".pointer");
  if (fresh.dataset.state === "over") {
    fresh.style.minHeight = `${old.getBoundingClientRect().height}px`;
  } else if (pointer && !fresh.querySelector(".pointer")) {
    pointer.style.visibility = "hidden";
    fresh.querySelector(".play").before(pointer);
  }
}

function focusFinder(old, fresh) {
  const focused = document.activeElement;
  const find = (selector) => () => fresh.querySelector(selector);
  if (fresh.dataset.state === "over") return find(".move-on button");
  if (fresh.dataset.state === "discard" && old.dataset.state === "draw") return find(".hand .drawn");
  if (fresh.dataset.state !== "discard" && old.dataset.state === "discard") return find(".stock");
  if (focused.dataset.card) {
    const twins = (table) => handCards(table).filter(({ dataset }) => dataset.card === focused.dataset.card);
    const place = twins(old).indexOf(focused);
    return () => twins(fresh)[place];
  }
  const controls = (table) => all("a, summary, button:not(.card)", table);
  const name = (control) => control.className || control.ariaLabel || control.textContent;
  return () => controls(fresh).find((control) => name(control) === name(focused));
}

function react(old, fresh) {
  const isElsewhere = !fresh.contains(document.activeElement) && all(".table").length > 1;
  const details = fresh.dataset.state === "opponent" ? [] : all(".summary, .sum, .finale", fresh);
  const words = [fresh.dataset.say, ...details.map(({ textContent }) => textContent.replace(/\.?$/, "."))].join(" ");
  announce(isElsewhere ? `${fresh.ariaLabel}: ${words}` : words);
  if (fresh.querySelector(".result.won")) {
    celebrate(fresh);
    play("win");
  } else if (fresh.dataset.state === "over") {
    play("lose");
  } else if (old.dataset.state === "opponent" && isYourTurn(fresh)) {
    play("turn");
  } else if (old.dataset.state === "opponent" && isOnScreen(fresh)) {
    play("draw");
  }
}

// When one game ends, the score on its series' other tables changes too.
function shareTally(fresh) {
  const newest = fresh.querySelector(".tally");
  for (const tally of all(`.table[data-series="${fresh.dataset.series}"] .tally`)) {
    if (Number(tally.dataset.finished) < Number(newest.dataset.finished)) tally.replaceWith(newest.cloneNode(true));
  }
}

delegate("submit", "#tables .move-on", (form, event) => {
  event.preventDefault();
  const result = form.closest(".table");
  post(form.action);
  const series = all(`.table[data-series="${result.dataset.series}"]:not([data-state="over"])`);
  const later = series.filter((table) => result.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_FOLLOWING);
  // The game that was dealt in its stead takes its place.
  const next = later.at(-1);
  if (next) {
    result.replaceWith(next);
    dealIn(next);
    play("deal");
  } else {
    result.remove();
  }
  (next ?? series[0] ?? document.getElementById("main")).focus();
});

for (const table of all('.table[data-version="0"]').slice(0, 3)) dealIn(table);
