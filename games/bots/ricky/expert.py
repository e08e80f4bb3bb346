"""`expert`: the winning hands still possible, weighted by nearness, less a growing penalty on points."""

from random import Random

import numpy as np

from games.bots.ricky.hands import ALONE, APART, CARDS, FOURS, THREES, deadwood, discards, nearness, row
from games.rules import Move, SeatView
from games.rules.engine import Phase
from games.rules.moves import DRAW_STOCK, TAKE_PILE, Action


def expert(view: SeatView, rng: Random) -> Move:
    values = move_values(view)
    return max(values, key=values.__getitem__)


def move_values(view: SeatView) -> dict[Move, float]:
    hand, unseen = row(view.hand), row(view.unseen())
    draws = ALONE[np.nonzero(unseen)[0]]
    eights = hand[None] if view.phase is Phase.DISCARD else hand + np.vstack([row(view.pile[-1:]), draws])
    cards, kept = discards(eights)
    weights = np.log(np.maximum(kept, 0.12 * unseen + 0.005))
    ways = ((np.exp(weights @ THREES.T) @ APART) * np.exp(weights @ FOURS.T)).sum(1)
    values = 8 * np.log(ways) - min(0.05 + 0.02 * len(view.turns), 0.4) * deadwood(kept)
    values = np.where(nearness(kept)[0] == 7, 40, values).reshape(-1, 8)
    if view.phase is Phase.DISCARD:
        return {Move(Action.DISCARD, CARDS[c]): float(v) for c, v in zip(cards[0], values[0], strict=True)}
    return {TAKE_PILE: float(values[0].max()), DRAW_STOCK: float(values[1:].max(1).mean())}
