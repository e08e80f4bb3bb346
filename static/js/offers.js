// The home page's offers lie below its tables, so a new one is pointed out.
import { all, parse, toast } from "./dom.js";

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "offers" || !detail.shouldSwap) return;
  const arrived = all(".offer", parse(detail.serverResponse)).find(({ id }) => !document.getElementById(id));
  if (arrived) toast(`${arrived.querySelector("h2").textContent.trim()}.`, `#${arrived.id}`);
});
