"""Writes games/coach/positions.json: games between two computer players, each cut off at a clear mistake.

Run it with `python -m training.practice`. Progress is kept by position number: once released, only add to it.
"""

import json
from collections import Counter
from hashlib import sha256
from itertools import count
from pathlib import Path
from random import Random

from games.bots import analysis, bots_for
from games.rules import VARIANTS, deal, play, view_of

POSITIONS, MOST_OF_A_KIND = 30, 9
CLEAR = {analysis.Unit.POINTS: 1.5, analysis.Unit.CHANCE: 0.03}
FILE = Path(__file__).resolve().parent.parent / "games/coach/positions.json"


def positions_of(variant: str) -> list[dict[str, str]]:
    found, kinds, seeds = [], Counter(), count()
    while len(found) < POSITIONS:
        seed = next(seeds)
        secret, rng = sha256(f"practice {variant} {seed}".encode()).digest(), Random(seed)
        state, moves = deal(VARIANTS[variant], secret), []
        choose, not_before = bots_for(variant).players[rng.choice(["easy", "medium"])], rng.randrange(4, 20)
        while not state.outcome and len(moves) < not_before + 12:
            view = view_of(state, state.to_move)
            moves.append(move := choose(view, rng))
            grade = analysis.grade(view, move) if len(moves) > not_before else None
            is_clear = grade and grade.kind and grade.cost >= CLEAR[analysis.unit_of(variant)]
            if is_clear and kinds[grade.kind] < MOST_OF_A_KIND:
                kinds[grade.kind] += 1
                found.append({"secret": secret.hex(), "moves": ",".join(map(str, moves))})
                break
            state = play(state, state.to_move, move)
    print(variant, f"in {seed + 1} games:", dict(kinds))
    return found


if __name__ == "__main__":
    FILE.write_text(json.dumps({variant: positions_of(variant) for variant in VARIANTS}, indent=1) + "\n")
