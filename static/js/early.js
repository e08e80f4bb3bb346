// Runs before the first paint. Until main.js has taken over, one tap would post a card's plain form.
window.addEventListener("click", (event) => {
  const button = event.target.closest(".table button:not([type=button])");
  if (!button || document.documentElement.classList.contains("live")) return;
  if (document.readyState === "complete") {
    // The other scripts failed to load or to run. Plain forms still play, if the player says so.
    const name = button.getAttribute("aria-label") ?? button.textContent.trim();
    if (!confirm(`${button.matches(".card") ? `Throw the ${name}` : name}?`)) event.preventDefault();
    return;
  }
  event.preventDefault();
  const note = Object.assign(document.createElement("p"), { className: "toast" });
  note.textContent = "The table is still loading, so nothing was done.";
  document.getElementById("toasts")?.replaceChildren(note);
  setTimeout(() => note.remove(), 3000);
}, true);
