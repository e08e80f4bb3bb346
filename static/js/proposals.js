// The home page's challenges lie below its tables, so a new one is pointed out.
import { all, create, toast } from "./dom.js";

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "proposals" || !detail.shouldSwap) return;
  const fresh = create("template", { innerHTML: detail.serverResponse }).content;
  // Most news is about something else, and a swap would lose the focus or a click.
  const gist = (list) => all(".proposal", list).map(({ id, textContent }) => id + textContent).join();
  detail.shouldSwap = gist(fresh) !== gist(detail.target);
  const arrived = all(".proposal", fresh).find(({ id }) => !document.getElementById(id));
  if (arrived) toast(`${arrived.querySelector("h2").textContent.trim()}.`, `#${arrived.id}`);
});
