// Notes each open game's commitment, so that its replay can be checked against what this device saw.
import { all, on, remembered } from "./dom.js";

const MOST_KEPT = 1000;
const seen = remembered("commitments", {});
const noted = new Set();

/** Returns the first commitment that this device was shown while the game was open, if it was shown any. */
export const commitmentSeen = (game) => seen.get()[game];

function note(table) {
  const { game, state } = table.dataset;
  if (state === "over" || noted.has(game)) return;
  noted.add(game);
  const notes = { [game]: table.querySelector(".menu code").textContent, ...seen.get() };
  // Keys that are numbers come in rising order, so the oldest games go.
  seen.set(Object.fromEntries(Object.entries(notes).slice(-MOST_KEPT)));
}

all(".table").forEach(note);
on("table", note);
