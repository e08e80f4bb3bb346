// Which shortcut a key is, in any keyboard layout.

/** Returns a small Latin letter, "?" or a name such as "arrowleft"; or null if the key is not for the page. */
export function shortcutOf(event) {
  const { key = "", code, target } = event;
  if (target.closest("input:not([type=checkbox]), select, textarea, .talk")) return null;
  // While a thread is open, letters are for it, wherever the focus is.
  if (target.closest(".talking") && !key.startsWith("Arrow")) return null;
  const isChord = event.metaKey || event.ctrlKey || event.altKey;
  if (["?", "؟", "？"].includes(key) && (!isChord || event.getModifierState("AltGraph"))) return "?";
  if (isChord) return null;
  if (code === "Slash" && event.shiftKey && !/\p{Script=Latin}/u.test(key)) return "?";
  // A Latin layout has these letters somewhere, so they count by their label; any other, by their place.
  const isLatin = /^[\p{ASCII}\p{Script=Latin}]+$/u.test(key) && !["Process", "Unidentified"].includes(key);
  return (isLatin ? key : (/^Key(.)$/.exec(code)?.[1] ?? key)).toLowerCase();
}
