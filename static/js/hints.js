// Asks for a hint, and marks the move that it names.
import { post } from "./connection.js";
import { all, announce, delegate, on, tableOf } from "./dom.js";

delegate("click", ".play .ask", (button, event) => {
  event.preventDefault();
  post(button.formAction);
});

on("hint", (hint) => {
  const table = tableOf(hint.dataset.game);
  if (table?.dataset.version !== hint.dataset.version) return;
  table.querySelector(".hint")?.remove();
  table.append(hint);
  all("button[name=move]", table).findLast(({ value }) => value === hint.dataset.move)?.classList.add("hinted");
  announce(hint.textContent);
});
