// The tables that this page holds, as it tells the server in order to be caught up.
// However many games are open, they are only those in view and a few spares.
import { all } from "./dom.js";

const MOST_WANTED = 20; // TABLES_WANTED in ginricky/lib/limits.py

/** Tables that are not in view, by game, kept so that the next one comes up without a wait. */
export const spares = new Map();
/** Games whose tables are asked for in every sync until they come, since a message can be lost. */
export const wanted = new Set();

export const heldTables = () => [...all(".table"), ...spares.values()];

export function syncMessage() {
  const open = heldTables().filter(({ dataset }) => dataset.state !== "over");
  const byGame = (name) => Object.fromEntries(open.map(({ dataset }) => [dataset.game, Number(dataset[name])]));
  return { type: "sync", tables: byGame("version"), clocks: byGame("clock"), want: [...wanted].slice(-MOST_WANTED).map(Number) };
}
