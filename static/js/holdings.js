// The tables that this page holds, as it tells the server in order to be caught up.
import { all } from "./dom.js";

export function syncMessage() {
  const open = all('.table:not([data-state="over"])');
  const tables = Object.fromEntries(open.map(({ dataset }) => [dataset.game, Number(dataset.version)]));
  return { type: "sync", tables, all: Boolean(document.getElementById("tables")) };
}
