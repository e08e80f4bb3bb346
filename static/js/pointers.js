// Closes a first game's pointers at once, without waiting for the site.
import { post } from "./connection.js";
import { delegate, on } from "./dom.js";

const closed = new Set();

delegate("submit", ".pointer", (pointer, event) => {
  event.preventDefault();
  const table = pointer.closest(".table");
  closed.add(table.dataset.game);
  close(pointer);
  table.focus({ preventScroll: true });
});

// A table may have been on its way, or the request lost.
on("shown", ({ fresh }) => {
  const pointer = fresh.querySelector(".pointer");
  if (pointer && closed.has(fresh.dataset.game)) close(pointer);
});

function close(pointer) {
  post(pointer.action);
  pointer.remove();
}
