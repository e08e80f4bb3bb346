// Playing by keyboard. The list that players see is in templates/parts/dialogs.html.
import { goToNext } from "./attention.js";
import { all, announce, handCards, isOnScreen, isYourTurn, remembered, toast } from "./dom.js";
import { moveCard } from "./drag.js";
import { configure, settings } from "./sound.js";

const letterKeys = remembered("letter-keys", true);
const checkbox = document.getElementById("letter-keys");
checkbox.checked = letterKeys.get();
checkbox.addEventListener("change", () => letterKeys.set(checkbox.checked));

const BUTTONS = { s: ".stock[name]", p: ".pile[name]", d: ".declare", h: ".ask" };
const STEPS = { arrowleft: -1, arrowright: 1 };

/** Of the tables on screen, the one with the focus, or else the first that waits for a move. */
function currentTable() {
  const tables = all(".table").filter((table) => isOnScreen(table.querySelector(".play") ?? table));
  return tables.find((table) => table.contains(document.activeElement)) ?? tables.find(isYourTurn) ?? tables[0];
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input:not([type=checkbox]), select, textarea");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  // Focus moves to the drawn card, so a held key would go on to discard it.
  if (event.repeat && key === "enter") return event.preventDefault();
  if (key === "?" && letterKeys.get()) return document.getElementById("keys-panel").togglePopover();
  if (event.target.closest(".sheet:popover-open")) return;
  if (key in STEPS) return step(event, STEPS[key]);
  if (event.repeat || !letterKeys.get()) return;
  if (key === "n") goToNext();
  else if (key === "m") toggleMute();
  else if (key in BUTTONS) press(currentTable()?.querySelector(BUTTONS[key]));
});

function press(button) {
  if (!button) return;
  if (!button.closest(".table").contains(document.activeElement)) button.focus();
  button.click();
}

function toggleMute() {
  configure({ muted: !settings().muted });
  toast(settings().muted ? "Sound off" : "Sound on");
}

function step(event, by) {
  const table = currentTable();
  const cards = table && !("pending" in table.dataset) ? handCards(table) : [];
  if (!cards.length) return;
  event.preventDefault();
  const place = cards.indexOf(document.activeElement);
  const next = place < 0 ? (by > 0 ? 0 : cards.length - 1) : (place + by + cards.length) % cards.length;
  if (event.shiftKey && place >= 0 && table.querySelector("[data-order]")) {
    moveCard(table, cards[place], next);
    announce(`Place ${next + 1} of ${cards.length}`);
  } else {
    cards[next].focus();
  }
}
