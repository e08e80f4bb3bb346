// Gives the opponent more time. The message names the deadline on show, so sending it again gives no more.
import { delegate, toast } from "./dom.js";
import { deliver } from "./outbox.js";

delegate("submit", ".more-time", (form, event) => {
  event.preventDefault();
  const table = form.closest(".table");
  const { deadline } = table.querySelector("[data-deadline]").dataset;
  const message = { type: "more-time", game: Number(table.dataset.game), deadline: Number(deadline) };
  // The second half of a double press must not find the button again, with the new deadline.
  table.querySelector(".menu").open = false;
  table.focus({ preventScroll: true });
  deliver(message, (isRefused) => isRefused || toast(form.dataset.done));
});
