// Steps through a replay without leaving the page. Every position is already here, in a template.
import { all, announce, delegate } from "./dom.js";
import { markMove } from "./marks.js";
import { positions, travel } from "./motion.js";
import { shortcutOf } from "./shortcuts.js";

const SNAP_PIXELS = 14; // a tap this near a mark on the graph is meant for it
const byId = (id) => document.getElementById(id);
const [board, slider, remark] = ["board", "slider", "remark"].map(byId);
const steps = all("template.step");
const last = steps.length - 1;
const addressOf = (number) => `${slider.form.action}${number}/`;
const within = (number) => Math.max(0, Math.min(last, number));
let shown = slider.valueAsNumber;
let addressTimer;

function show(wanted) {
  const number = within(wanted);
  if (number === shown) return;
  const [before, isNeighbour] = [positions(board), Math.abs(number - shown) === 1];
  board.replaceChildren(steps[number].content.cloneNode(true));
  slider.value = shown = number;
  for (const link of all("[data-by]")) link.href = addressOf(within(number + Number(link.dataset.by)));
  for (const link of all("#share")) link.search = `move=${number}`;
  // Browsers limit how often the address may change, and a slider is quicker than that.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", addressOf(number)), 100);
  coach();
  if (isNeighbour) travel(board, before);
  announce(`${slider.ariaValueText}. ${remark.textContent}`);
}

/** Show what the review has to say of this step. */
function coach() {
  const notes = byId("notes").content;
  remark.replaceChildren(...all(`[data-at="${shown}"]`, notes).map((note) => note.cloneNode(true)));
  for (const { dataset } of all("[data-played]", remark)) {
    const hand = "far" in dataset ? ".hand.theirs" : undefined;
    markMove(board, dataset.better, "better", hand);
    markMove(board, dataset.played, "played", hand);
  }
  const standing = document.querySelector("[data-standings]")?.dataset.standings.split("|")[shown];
  if (standing) {
    byId("standing").textContent = standing;
    for (const end of ["x1", "x2"]) byId("now").setAttribute(end, `${(100 * shown) / last}%`);
  }
  slider.ariaValueText = [board.querySelector(".caption").textContent, standing].filter(Boolean).join(". ");
  for (const link of all("[data-step]")) {
    const number = Number(link.dataset.step);
    const isMistake = !link.closest(".remarks") && notes.querySelector(`[data-played][data-at="${number - 1}"]`);
    link.classList.toggle("remarked", Boolean(isMistake));
    link.ariaCurrent = number === shown ? "step" : null;
  }
}

function stepAt(plot, x, snaps) {
  const { left, width } = plot.getBoundingClientRect();
  const place = (last * (x - left)) / width;
  const marks = all("[data-mark]", plot).map(({ dataset }) => Number(dataset.mark));
  const [nearest] = marks.sort((one, other) => Math.abs(one - place) - Math.abs(other - place));
  return snaps && (Math.abs(nearest - place) * width) / last <= SNAP_PIXELS ? nearest : Math.round(place);
}

slider.addEventListener("input", () => show(slider.valueAsNumber));
document.addEventListener("htmx:afterSettle", coach);

// A tap picks a step, and a drag runs through them. A finger that scrolls the page does neither.
let dragFrom = null;
let hasDragged = false;
delegate("pointerdown", ".plot", (_, { x }) => ([dragFrom, hasDragged] = [x, false]));
delegate("pointermove", ".plot", (plot, { x, buttons }) => {
  hasDragged ||= buttons > 0 && dragFrom !== null && Math.abs(x - dragFrom) > SNAP_PIXELS;
  if (hasDragged && buttons) show(stepAt(plot, x, false));
});
delegate("click", ".plot", (plot, { x }) => hasDragged || show(stepAt(plot, x, true)));

delegate("click", "[data-by], [data-step]", ({ dataset }, event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(dataset.by ? shown + Number(dataset.by) : Number(dataset.step));
  if (dataset.step) board.closest(".stage").scrollIntoView({ block: "nearest" });
});

document.addEventListener("keydown", (event) => {
  const by = { arrowleft: -1, arrowright: 1 }[shortcutOf(event)];
  if (!by) return;
  event.preventDefault();
  show(shown + by);
});

coach();
