// Challenges: suggesting an opponent, sharing a link, and making room for one that arrives.
import { all, delegate, isOnScreen, isYourTurn, parse, toast } from "./dom.js";

document.body.classList.toggle("can-share", "share" in navigator);

delegate("click", "[data-share]", ({ dataset }) => {
  const url = document.getElementById(dataset.share).value;
  navigator.share({ text: dataset.text, url }).catch(({ name }) => {
    if (name !== "AbortError") toast("That could not be shared. Copy the link instead.");
  });
});

delegate("click", ".suggested [data-name]", (link, event) => {
  event.preventDefault();
  link.closest("form").elements.opponent.value = link.dataset.name;
});

// Offers lie above the tables. One that arrives during a turn must not push the cards from under a finger.
let before = null;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "offers") return;
  const arrived = all(".offer", parse(detail.serverResponse)).find(({ id }) => !document.getElementById(id));
  const table = all(".table").find((table) => isYourTurn(table) && isOnScreen(table));
  before = { arrived, table, top: table?.getBoundingClientRect().top };
});

document.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target.id !== "offers" || !before.arrived) return;
  const { arrived, table, top } = before;
  if (table) scrollOn(table.getBoundingClientRect().top - top);
  const offer = document.getElementById(arrived.id);
  const isHidden = !offer.checkVisibility?.() || offer.getBoundingClientRect().top < document.querySelector(".masthead").offsetHeight;
  if (isHidden) toast(offer.querySelector("h2").textContent.trim().replace(/(?<!\?)$/, "."), `#${offer.id}`);
});

function scrollOn(distance) {
  // A short page has to grow before it can scroll.
  document.body.style.minHeight = `${scrollY + distance + innerHeight}px`;
  scrollBy(0, distance);
}
