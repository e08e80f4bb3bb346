"""What a Gin Ricky game is worth with both hands face up. Only finished games come here, never a player.

training/ricky_worth.py makes the network's weights.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from games.bots.ricky.hands import (
    ALL_MELDS,
    ALONE,
    INDEX,
    MELD_VALUES,
    VALUES,
    Floats,
    deadwood,
    row,
)
from games.bots.ricky.judge import POINTS_PER_UNIT, levels, near_melds, score_features, weigh, winning_hands
from games.bots.ricky.memory import FULL_STOCK, Memory
from games.bots.ricky.network import load
from games.bots.ricky.reader import believe
from games.bots.ricky.yardsticks import medium
from games.rules import State, view_of
from games.rules.cards import Card
from games.rules.engine import MAX_TURNS
from games.rules.ricky import points

WORTH_WEIGHTS = Path(__file__).with_name("worth.npz")


class Position(NamedTuple):
    """By game, just after a throw that did not go out."""

    thrower: Floats
    mover: Floats
    top: Floats
    stock: Floats
    turns: Floats


def worths(state: State) -> dict[Card, float]:
    """Returns the mover's net points to expect with each card, over the throws likely to follow it."""
    seat = len(state.turns) % 2
    cards = (*state.stock, state.pile[-1])
    hand, drawn = row(state.hands[seat])[None], ALONE[[INDEX[card] for card in cards]]
    belief = believe(load("reader"), hand, Memory.of(view_of(state, seat)))
    verdict = weigh(load("judge"), hand + drawn, belief)
    # Not everyone would make the expert's throw, so the obvious one, which is medium's, counts as much.
    likely = verdict.cards == medium.throws(hand + drawn)[:, None]
    likely[np.arange(len(cards)), verdict.value.argmax(1)] = True
    draws, throws = np.nonzero(likely)

    top = ALONE[verdict.cards[draws, throws]]
    kept, theirs = hand + drawn[draws] - top, np.broadcast_to(row(state.hands[1 - seat]), top.shape)
    stock = row(state.stock) * (1 - drawn[draws])
    stock = np.where(stock.any(1, keepdims=True), stock, 1 - kept - theirs - top)  # reshuffled
    turns = np.full(len(top), len(state.turns) + 1, np.float32)
    features, feeds = describe(Position(kept, theirs, top, stock, turns))
    after = POINTS_PER_UNIT * load("worth", WORTH_WEIGHTS)(features)[:, 0]
    after = np.where(feeds, -deadwood(kept), after) * (turns < MAX_TURNS)

    means = np.bincount(draws, after) / likely.sum(1)
    values = np.where(verdict.wins.any(1), points(state.hands[1 - seat]), means)
    return dict(zip(cards, values.tolist(), strict=True))


def describe(position: Position) -> tuple[Floats, np.ndarray]:
    """Returns the network's input, and whether the card thrown lets the mover go out."""
    games = len(position.top)
    # Each hand is described in the same way: the throwers' rows come first, then the movers'.
    hands = np.concatenate([position.thrower, position.mover])
    top, stock = (np.concatenate([cards, cards]) for cards in (position.top, position.stock))

    def of_other(rows: Floats) -> Floats:
        return np.roll(rows, games, axis=0)

    others, size = of_other(hands), stock.sum(1, keepdims=True)
    pile, next_draw = 1 - hands - others - stock, stock / size
    returns = 0.03 + 0.6 * (1 - size / FULL_STOCK) ** 2
    supply = stock + 0.2 * others + returns * pile + hands
    near = near_melds(hands, supply)
    ways, parts = winning_hands(near)
    wants = levels(parts * (1 - hands) / supply)
    loose = _looseness(hands, near, parts)
    next_throw = ALONE[(loose * (VALUES + 4)).argmax(1)]

    sources = [
        stock,
        stock * of_other(wants[2]),
        stock * VALUES / 7,
        others,
        of_other(loose),
        of_other(loose) * VALUES / 7,
        4 * of_other(next_throw),
        pile,
        4 * top,
    ]
    prospects = np.sqrt(wants.transpose(1, 0, 2) @ np.stack(sources, 2)).reshape(2 * games, -1) / 3
    scoring = score_features(hands, near, next_draw)
    draws_out = 3 * (wants[0] * next_draw).sum(1, keepdims=True)
    melded_by_top = ((near[1] > 0) * (top * (1 - hands) @ ALL_MELDS.T) * MELD_VALUES).max(1) / 25
    of_hand = np.column_stack(
        [
            np.log1p(ways) / 2,
            prospects,
            scoring,
            draws_out,
            draws_out * of_other(scoring[:, :1]),
            np.maximum(melded_by_top - scoring[:, 1], 0),
            loose @ VALUES / 25,
            next_throw @ VALUES / 10,
        ]
    )
    late = position.turns / MAX_TURNS
    of_table = [size[:games] / FULL_STOCK, 1 / size[:games], position.top @ VALUES / 10, late, late**8]
    feeds = (wants[0, games:] * position.top).sum(1) > 0
    return np.column_stack([of_hand[:games], of_hand[games:], *of_table]), feeds


def _looseness(hands: Floats, near: Floats, parts: Floats) -> Floats:
    """Returns, for each held card, from 0 for one in a meld to 1 for one in no winning hand nearby."""
    use = hands * (parts[0] + 0.1 * parts[1] + 0.01 * parts[2])
    return hands * (near[0] @ ALL_MELDS == 0) * (1 - use / (use.max(1, keepdims=True) + 1e-6)) ** 2
