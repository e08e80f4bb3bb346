// Dragging: from the stock or pile to draw, onto the pile to discard, along the hand to arrange it.
import { wasPressAimed } from "./aim.js";
import { delegate, emit, handCards } from "./dom.js";
import { positions, travel } from "./motion.js";
import { arrange } from "./moves.js";
import { isSteady } from "./steady.js";
import { lift } from "./taps.js";

const START_PIXELS = 10;
// A scroll never throws: a finger plays a card only if it rests on it first, and again where it lets go.
const HOLD_MS = 300;
const LANDING_MS = 100;
let drag = null;
let justDragged = false;

delegate("pointerdown", ".play .hand .card, .table .middle [name]", (button, event) => {
  const table = button.closest(".table");
  const card = button.matches(".card") ? button : button.querySelector(".card:last-child");
  const canMove = card && (button.name || table.querySelector("[data-order]"));
  if (event.button || !event.isPrimary || !canMove || !wasPressAimed() || "pending" in table.dataset) return;
  const byMouse = event.pointerType === "mouse";
  const holdTimer = byMouse ? null : setTimeout(() => card.classList.add("held"), HOLD_MS);
  drag = { table, button, card, byMouse, holdTimer, start: event, rest: event, started: false, wasHeld: false };
});

const hasHeld = (event) => (drag.started ? drag.wasHeld : event.timeStamp - drag.start.timeStamp > HOLD_MS);

document.addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  if (Math.hypot(event.x - drag.rest.x, event.y - drag.rest.y) > START_PIXELS) {
    clearTimeout(drag.holdTimer);
    Object.assign(drag, { wasHeld: hasHeld(event), started: true, rest: event });
  }
  if (!drag.started) return;
  drag.card.classList.add("dragged");
  drag.card.style.transform = `translate(${event.x - drag.start.x}px, ${event.y - drag.start.y}px)`;
});

document.addEventListener("touchmove", (event) => {
  if (drag && event.cancelable && hasHeld(event)) event.preventDefault();
}, { passive: false });

document.addEventListener("pointerup", finish);
document.addEventListener("pointercancel", finish);

// The click that ends a drag is not a move.
document.addEventListener("click", (event) => {
  if (!justDragged) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

function finish(event) {
  if (!drag || !event.isPrimary) return;
  const { table, button, card, byMouse, holdTimer, rest, started, wasHeld } = drag;
  drag = null;
  clearTimeout(holdTimer);
  card.classList.remove("held");
  if (!started || !table.isConnected) return;
  justDragged = true;
  setTimeout(() => (justDragged = false));
  const isOver = (selector, slack) => {
    const { left, right, top, bottom } = table.querySelector(selector).getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    return event.type === "pointerup" && x > left - slack && x < right + slack && y > top - slack && y < bottom + slack;
  };
  card.classList.remove("dragged");
  const isPlayed = button.name && (byMouse || wasHeld) && isOver(button === card ? ".pile .stack" : ".hand", 24);
  const hasLanded = byMouse || event.timeStamp - rest.timeStamp > LANDING_MS;
  if (isPlayed && !(hasLanded && isSteady(button))) {
    moveCard(table, card, null);
    if (button === card) lift(card);
  } else if (isPlayed) {
    button.form.requestSubmit(button);
    card.style.transform = "";
  } else {
    const canArrange = button === card && table.querySelector("[data-order]") && isOver(".hand", 16);
    moveCard(table, card, canArrange ? placeAt(table, card, event) : null);
  }
  emit("dropped", table);
}

/** Where among the other cards the pointer is. */
function placeAt(table, card, { clientX, clientY }) {
  const boxes = handCards(table).filter((other) => other !== card).map((other) => other.getBoundingClientRect());
  const distance = ({ x, y, width, height }) => Math.hypot(x + width * 0.4 - clientX, 3 * (y + height / 2 - clientY));
  const nearest = boxes.reduce((best, box) => (distance(box) < distance(best) ? box : best));
  return boxes.indexOf(nearest) + (clientX > nearest.x + nearest.width * 0.4);
}

/** Slide a card to a new place in the hand or, with no place, back to its old one. */
export function moveCard(table, card, place) {
  const before = positions(table);
  const cards = handCards(table);
  card.style.transform = "";
  if (place !== null && place !== cards.indexOf(card)) {
    cards[place][place < cards.indexOf(card) ? "before" : "after"](card);
    card.focus({ preventScroll: true });
    arrange(table, handCards(table));
  }
  travel(table, before);
}
