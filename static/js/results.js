// Results on the home page: opening one from the digest, and putting one away.
// steady.js keeps whatever takes its place from the second half of a double tap.
import { post } from "./connection.js";
import { all, delegate, isYourTurn, tableOf } from "./dom.js";
import { spares } from "./holdings.js";
import { dealIn } from "./motion.js";
import { gamesAway, openGame, room, tidySoon } from "./room.js";
import { play } from "./sound.js";
import { turns } from "./turns.js";

const listed = () => all("[data-result]").map(({ dataset }) => dataset.result);

delegate("click", "[data-result]", (link, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  openGame(link.dataset.result);
});

delegate("submit", "#tables .move-on", (form, event) => {
  if (event.defaultPrevented) return;
  event.preventDefault();
  post(form.action);
  moveOn(form.closest(".table"));
});

function moveOn(result) {
  const { game, series } = result.dataset;
  const siblings = all(`.table[data-series="${series}"]:not([data-state="over"])`);
  // The game that was dealt in its stead takes its place.
  if (siblings.includes(room.lastElementChild) && room.lastElementChild.dataset.version === "0") {
    const dealt = room.lastElementChild;
    result.replaceWith(dealt);
    dealIn(dealt);
    play("deal");
    return openGame(dealt.dataset.game);
  }
  const away = gamesAway();
  const sameSeries = away.filter((other) => spares.get(other)?.dataset.series === series);
  const waits = (other) => turns.waiting.has(other);
  const next = sameSeries.find(waits) ?? away.find(waits) ?? sameSeries[0] ?? away[0];
  if (next) return openGame(next, { instead: game });
  result.remove();
  (siblings.find(isYourTurn) ?? siblings[0] ?? document.getElementById("main")).focus({ preventScroll: true });
  tidySoon();
}

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target.id !== "results") return;
  const count = Number(detail.target.querySelector(".digest")?.dataset.count ?? 0);
  const shortcut = document.getElementById("to-results");
  shortcut.querySelector(".count").textContent = count;
  shortcut.hidden = !count;
});

// A result that is cleared in the digest leaves its table too.
document.addEventListener("htmx:beforeSend", ({ target: form, detail: { xhr } }) => {
  if (!form.matches(".digest form")) return;
  const own = form.closest("li")?.querySelector("[data-result]").dataset.result;
  const games = own ? [own] : listed();
  xhr.addEventListener("load", () => {
    if (xhr.status !== 204) return;
    for (const table of games.map(tableOf).filter(Boolean)) table.remove();
    tidySoon();
  });
});
