// A table's menu. Its list of moves is fetched when it opens, so that no table has to carry it.
import { all, delegate } from "./dom.js";

// A table that arrives while its menu is open is opened in turn, so the list stays up to date.
document.addEventListener("toggle", ({ target: menu }) => {
  if (!menu.matches(".table .menu[open]")) return;
  const box = menu.querySelector(".so-far");
  box.dataset.address ??= box.querySelector("a").href;
  // If this fails, the link stays.
  htmx.ajax("GET", box.dataset.address, { source: box, target: box, swap: "innerHTML" }).catch(() => {});
}, { capture: true });

// On the window, to hear even a tap that aim.js keeps from the card beside the menu.
window.addEventListener("click", ({ target }) => {
  for (const menu of all(".table .menu[open]")) menu.open = menu.contains(target);
}, { capture: true });

delegate("keydown", ".table .menu[open]", (menu, { key }) => {
  if (key !== "Escape") return;
  menu.open = false;
  menu.querySelector("summary").focus();
});
