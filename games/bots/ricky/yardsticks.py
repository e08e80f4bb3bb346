"""`easy` and `medium`. The expert is measured against them, so their definitions never change."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

import numpy as np

from games.bots.ricky.hands import CARDS, Floats, Ints, deadwood, discards, nearness, row
from games.rules import Move, SeatView
from games.rules.engine import Phase
from games.rules.moves import DRAW_STOCK, TAKE_PILE, Action


@dataclass(frozen=True, slots=True)
class Yardstick:
    # Given the cards shared with a winning hand and the points: the aim, then the tie-break. More is better.
    wants: Callable[[Ints, Ints], tuple[Ints, Ints]]

    def __call__(self, view: SeatView, rng: Random) -> Move:
        hand = row(view.hand)[None]
        if view.phase is Phase.DISCARD:
            return Move(Action.DISCARD, CARDS[self.throws(hand)[0]])
        return TAKE_PILE if self.takes(hand, row(view.pile[-1:])[None])[0] else DRAW_STOCK

    def takes(self, hands: Floats, tops: Floats) -> np.ndarray:
        cards, kept = discards(hands + tops)
        aim = self._weigh(kept)[0]
        return aim.max(1) > aim[cards == tops.argmax(1)[:, None]]

    def throws(self, eights: Floats) -> Ints:
        cards, kept = discards(eights)
        best = np.lexsort(self._weigh(kept)[::-1])[:, -1]
        return cards[np.arange(len(cards)), best]

    def _weigh(self, kept: Floats) -> np.ndarray:
        """Where the definition leaves a choice, the hand with more ways to win is kept."""
        shared, ways = nearness(kept)
        points = np.where(shared == 7, 0, deadwood(kept)).astype(np.intp)
        return np.stack([*self.wants(shared, points), ways]).reshape(3, -1, 8)


easy = Yardstick(lambda shared, points: (-points, shared))
medium = Yardstick(lambda shared, points: (shared, -points))
