// Dragging: from the stock or pile to draw, onto the pile to discard, along the hand to arrange it.
import { delegate, emit, handCards } from "./dom.js";
import { positions, travel } from "./motion.js";
import { arrange } from "./moves.js";
import { lift } from "./taps.js";

const START_PIXELS = 10;
const HOLD_MS = 150; // A finger that rests this long on a card has picked it up.
const FLICK_MS = 250; // A quicker swipe was more likely meant to scroll the page.
let drag = null;
let justDragged = false;

delegate("pointerdown", ".play .hand .card, .middle [name]", (button, event) => {
  const table = button.closest(".table");
  const card = button.matches(".card") ? button : button.querySelector(".card:last-child");
  const canMove = button.name || table.querySelector("[data-order]");
  if (event.button || !event.isPrimary || !canMove || "pending" in table.dataset) return;
  drag = { table, button, card, x: event.clientX, y: event.clientY, since: event.timeStamp, started: false };
});

document.addEventListener("pointermove", (event) => {
  if (!drag || !event.isPrimary) return;
  const [x, y] = [event.clientX - drag.x, event.clientY - drag.y];
  drag.started ||= Math.hypot(x, y) > START_PIXELS;
  if (!drag.started) return;
  drag.card.classList.add("dragged");
  drag.card.style.transform = `translate(${x}px, ${y}px)`;
});

document.addEventListener("touchmove", (event) => {
  if (drag && event.cancelable && event.timeStamp - drag.since > HOLD_MS) event.preventDefault();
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
  const { table, button, card, since, started } = drag;
  drag = null;
  if (!started || !table.isConnected) return;
  justDragged = true;
  setTimeout(() => (justDragged = false));
  const isOver = (selector, slack) => {
    const { left, right, top, bottom } = table.querySelector(selector).getBoundingClientRect();
    const { clientX: x, clientY: y } = event;
    return event.type === "pointerup" && x > left - slack && x < right + slack && y > top - slack && y < bottom + slack;
  };
  card.classList.remove("dragged");
  const isPlayed = button.name && isOver(button === card ? ".pile .stack" : ".hand", 24);
  const isFlick = event.pointerType !== "mouse" && event.timeStamp - since < FLICK_MS;
  if (isPlayed && isFlick && !card.matches(".selected")) {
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
