// Turns a click, tap or key into one message, shows it at once, and takes it back if it is refused.
import { post, send, sync } from "./connection.js";
import { all, announce, delegate, handCards, on, tableOf, toast } from "./dom.js";
import { setOff } from "./motion.js";
import { play } from "./sound.js";

const PATIENCE_MS = 7000;
const pending = new Map();
let pointer = "";

document.addEventListener("pointerdown", (event) => (pointer = event.pointerType), true);
document.addEventListener("keydown", () => (pointer = ""), true);

// A finger's first tap only lifts a card; a second tap, on it or on the pile, discards it.
delegate("click", ".hand .card[name]", (card, event) => {
  if (!["touch", "pen"].includes(pointer) || card.classList.contains("selected")) return;
  event.preventDefault();
  const table = card.closest(".table");
  if (pending.has(table.dataset.game)) return;
  for (const other of handCards(table)) other.classList.toggle("selected", other === card);
  const prompt = `Tap it again to ${card.value.split(" ")[0]}`;
  table.querySelector(".prompt strong").textContent = prompt;
  announce(prompt);
});

delegate("click", ".pile[aria-disabled]", (pile) => {
  const card = pile.closest(".table").querySelector(".selected");
  card?.form.requestSubmit(card);
});

delegate("submit", "form[data-message]", (form, event) => {
  event.preventDefault();
  const table = form.closest(".table");
  const { game } = table.dataset;
  const button = event.submitter;
  const { csrfmiddlewaretoken, ...fields } = Object.fromEntries(new FormData(form));
  if (button?.name) fields[button.name] = button.value;
  if (form.dataset.message === "move") {
    if (pending.has(game)) return;
    begin(table, button);
  }
  send({ ...fields, type: form.dataset.message, game: Number(game) });
});

delegate("submit", "form[data-inline]", (form, event) => {
  event.preventDefault();
  post(form.action);
});

function begin(table, button) {
  const { game } = table.dataset;
  const timer = setTimeout(() => {
    refuse([game], "No answer from the site yet. The table will catch up when it is back.");
    sync();
  }, PATIENCE_MS);
  if (button.matches(".card")) keepTwinInPlace(table, button);
  table.dataset.pending = "";
  pending.set(game, { timer, bringBack: setOff(table, button) });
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
  send({ type: "arrange", game: Number(table.dataset.game), order: cards.map(({ dataset }) => dataset.card).join(" ") });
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
  }
  toast(text);
  play("refused");
}

on("refusal", ({ dataset, textContent }) => refuse(dataset.game ? [dataset.game] : [...pending.keys()], textContent));
on("shown", ({ fresh }) => fresh.isConnected && settle(fresh.dataset.game));

on("hint", (hint) => {
  const table = tableOf(hint.dataset.game);
  if (table?.dataset.version !== hint.dataset.version) return;
  table.querySelector(".hint")?.remove();
  table.append(hint);
  all("button[name=move]", table).find(({ value }) => value === hint.dataset.move)?.classList.add("hinted");
  announce(hint.textContent);
});
