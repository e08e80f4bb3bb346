// Steps through a replay without leaving the page. Every position is already here, in a template.
import { all, announce, delegate } from "./dom.js";
import { positions, travel } from "./motion.js";
import { shortcutOf } from "./shortcuts.js";

const [board, slider, remark] = ["board", "slider", "remark"].map((id) => document.getElementById(id));
const steps = all("template.step");
const addressOf = (number) => `${slider.form.action}${number}/`;
const within = (number) => Math.max(0, Math.min(steps.length - 1, number));
let shown = slider.valueAsNumber;
let addressTimer;

function show(wanted) {
  const number = within(wanted);
  if (number === shown) return;
  const before = positions(board);
  board.replaceChildren(steps[number].content.cloneNode(true));
  if (Math.abs(number - shown) === 1) travel(board, before);
  slider.value = shown = number;
  for (const link of all("[data-by]")) link.href = addressOf(within(number + Number(link.dataset.by)));
  // Browsers limit how often the address may change, and a slider is quicker than that.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", addressOf(number)), 100);
  mark();
  announce(`${slider.ariaValueText}. ${remark.textContent}`);
}

function mark() {
  slider.ariaValueText = board.querySelector(".caption").textContent;
  const reasonAt = (number) => document.querySelector(`.remarks [data-step="${number}"] span`)?.textContent;
  remark.textContent = reasonAt(shown) ? `The expert: ${reasonAt(shown)}` : "";
  for (const link of all("[data-step]")) {
    const list = link.closest(".moves");
    link.classList.toggle("remarked", !list.matches(".remarks") && Boolean(reasonAt(link.dataset.step)));
    link.ariaCurrent = Number(link.dataset.step) === shown ? "step" : null;
    if (link.ariaCurrent) list.scrollTop = link.offsetTop - (list.clientHeight - link.offsetHeight) / 2;
  }
}

slider.addEventListener("input", () => show(slider.valueAsNumber));
document.addEventListener("htmx:afterSettle", mark);

delegate("click", "[data-by], [data-step]", ({ dataset }, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(dataset.by ? shown + Number(dataset.by) : Number(dataset.step));
  if (dataset.step) board.scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  const by = { arrowleft: -1, arrowright: 1 }[shortcutOf(event)];
  if (!by) return;
  event.preventDefault();
  show(shown + by);
});

mark();
