// Turns a table's form into one message, shows it at once, and takes it back if it is refused.
import { send, sync } from "./connection.js";
import { delegate, handCards, on, orderOf, tableOf, toast } from "./dom.js";
import { setOff } from "./motion.js";
import { play } from "./sound.js";

const PATIENCE_MS = 10_000;
const pending = new Map();

delegate("submit", "form[data-message]", (form, event) => {
  const button = event.submitter;
  if (button.hasAttribute("formaction")) return;
  event.preventDefault();
  const table = form.closest(".table");
  const { csrfmiddlewaretoken, ...fields } = Object.fromEntries(new FormData(form));
  const message = { ...fields, type: form.dataset.message, game: Number(table.dataset.game) };
  if (button.name) message[button.name] = button.value;
  if (pending.has(table.dataset.game)) return;
  delete table.dataset.arranging;
  if (message.type === "move") begin(table, button, message);
  else send(message);
});

function begin(table, button, message) {
  const { game } = table.dataset;
  const timer = setTimeout(() => {
    refuse([game], "No answer from the site yet. The table will catch up when it is back.");
    sync();
  }, PATIENCE_MS);
  if (button.matches(".card")) keepTwinInPlace(table, button);
  table.dataset.pending = "";
  pending.set(game, { timer, bringBack: setOff(table, button), message, bySocket: send(message) });
  if (button.matches(".card, .stock, .pile")) play(button.matches(".card") ? "discard" : "draw");
}

// A move names a card, not a place, and the later of two twins is the one that goes.
function keepTwinInPlace(table, card) {
  const others = handCards(table).filter((other) => other !== card);
  if (table.querySelector('[data-order="own"]') && others.some(({ dataset }) => dataset.card === card.dataset.card)) {
    arrange(table, [...others, card]);
  }
}

export function arrange(table, cards) {
  table.dataset.arranging = orderOf(cards);
  send({ type: "arrange", game: Number(table.dataset.game), order: orderOf(cards) });
}

function settle(game) {
  const move = pending.get(game);
  clearTimeout(move?.timer);
  pending.delete(game);
  return move;
}

function refuse(games, text) {
  for (const game of games) {
    settle(game)?.bringBack();
    delete tableOf(game)?.dataset.pending;
    delete tableOf(game)?.dataset.arranging;
  }
  toast(text);
  play("refused");
}

on("refusal", ({ dataset, textContent }) => refuse(dataset.game ? [dataset.game] : [...pending.keys()], textContent));
on("shown", ({ fresh }) => fresh.isConnected && settle(fresh.dataset.game));
// A move that is still pending went down with the socket. Its version keeps it from being made twice.
on("reconnected", () => pending.forEach(({ message, bySocket }) => bySocket && send(message)));
