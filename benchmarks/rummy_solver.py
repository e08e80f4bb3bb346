"""How long the Deal Rummy solver takes on 14 cards, uncached: python -m benchmarks.rummy_solver"""

import time
from collections.abc import Callable
from random import Random
from statistics import mean

from games.rules.cards import PACK, RANKS, Cards, by_suit, without
from games.rules.rummy import is_complete, read_sorted

HANDS = 400
CLIMB_STEPS = 1500
LIMIT_MS = 1.0
Solve = Callable[[Cards, str], object]
SOLVERS: dict[str, Solve] = {"is_complete": is_complete, "read": read_sorted.__wrapped__}
# Name: the suits, the number of neighbouring ranks, and the range of jokers held.
KINDS = {
    "dealt": ("shdc", 13, None),
    "full of jokers": ("shdc", 13, (4, 7)),
    "one suit": ("h", 13, (0, 1)),
    "one suit with jokers": ("h", 13, (2, 7)),
    "two suits, seven ranks": ("hs", 7, (0, 4)),
    "five ranks": ("shdc", 5, (0, 4)),
}


def sample(rng: Random, suits: str, ranks: int, jokers: tuple[int, int] | None) -> tuple[Cards, str]:
    joker, low = rng.choice(PACK), rng.randint(0, len(RANKS) - ranks)
    cards = without(PACK * 2, joker)
    if jokers is None:
        return by_suit(rng.sample(cards, 14)), joker[0]
    wild = rng.sample([card for card in cards if card[0] == joker[0]], rng.randint(*jokers))
    pool = [c for c in cards if c[0] != joker[0] and c[1] in suits and c[0] in RANKS[low : low + ranks]]
    return by_suit(wild + rng.sample(pool, 14 - len(wild))), joker[0]


def milliseconds(solve: Solve, hand: Cards, joker_rank: str) -> float:
    """The best of three runs, which leaves out pauses that are not the solver's."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        solve(hand, joker_rank)
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def climb(solve: Solve, rng: Random, worst: float, hand: Cards, joker_rank: str) -> tuple[float, Cards, str]:
    """Look for a slower hand by changing one card at a time."""
    for _ in range(CLIMB_STEPS):
        kept = without(hand, rng.choice(hand))
        changed = by_suit((*kept, rng.choice(without(PACK * 2, *kept))))
        if (took := milliseconds(solve, changed, joker_rank)) > worst:
            worst, hand = took, changed
    return worst, hand, joker_rank


def main() -> None:
    for name, solve in SOLVERS.items():
        rng = Random(1)
        slowest = []
        print(f"{name + ', 14 cards':<28}{'mean ms':>9}{'worst ms':>10}")
        for kind, recipe in KINDS.items():
            hands = [sample(rng, *recipe) for _ in range(HANDS)]
            timed = [(milliseconds(solve, *hand), *hand) for hand in hands]
            slowest.append(max(timed))
            print(f"  {kind:<26}{mean(row[0] for row in timed):>9.3f}{slowest[-1][0]:>10.3f}")
        worst, hand, joker_rank = climb(solve, rng, *max(slowest))
        print(f"  {'slowest found by search':<35}{worst:>10.3f}  {' '.join(hand)}, joker {joker_rank}")
        print(f"  {'under' if worst < LIMIT_MS else 'OVER'} the limit of {LIMIT_MS:g} ms")


if __name__ == "__main__":
    main()
