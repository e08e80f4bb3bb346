// Marks, on a board, the card that a move takes or throws.
import { all, create } from "./dom.js";

/** `move` is such as "pile" or "discard 7h", and `kind` is "played" or "better". */
export function markMove(board, move, kind, hand = ".hand:not(.theirs)") {
  const [action, name] = move.split(" ");
  const twins = all(name ? `${hand} [data-card="${name}"]` : `.${action} .card:last-child`, board);
  const card = twins.findLast((twin) => !twin.closest(".meld")) ?? twins.at(-1);
  if (!card || card.querySelector(".mark")) return;
  card.classList.add(kind);
  card.append(create("i", { className: `mark ${kind}` }));
}
