"""What a Deal Rummy game is worth with both hands face up. Only finished games come here, never a player.

A search for each card that might be drawn would be too slow. So one search finds the hand's plans, and each
card is judged by the plans that it would advance. training/rummy_worth.py makes the network's weights.
"""

from collections import Counter
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from games.bots.rummy.plans import INDEX, Flags, Hand, Ints
from games.bots.rummy.reader import FARTHEST, Floats, by_card, predict
from games.rules import State
from games.rules.cards import PACK, Card, Cards
from games.rules.engine import MAX_TURNS
from games.rules.rummy_solver import RUNS, SETS

WORTH_WEIGHTS = Path(__file__).with_name("worth.npz")

_PLACES = np.arange(len(PACK))
# By card, as bits: the others that can share a meld with it.
_PARTNERS = np.array(
    [
        sum({1 << INDEX[other] for meld in RUNS + SETS if card in meld for other in meld if other != card})
        for card in PACK
    ]
)


class _Shape(NamedTuple):
    """A hand as it stands, and with each card added. Sets of cards are flags, in the order of the pack."""

    away: int
    jokers: int
    pure_away: int  # holes in the pure run of its nearest plans
    wanted: Flags  # would bring it closer
    useful: Flags  # would help a plan that is one card further off
    spare: Floats  # by card, the share of its nearest plans that do without it
    then_wanted: Flags  # by card added: what the nearest plans that use that card would wait for


def worths(state: State) -> dict[Card, float]:
    """Returns the mover's chance of winning with each card, less a half."""
    features, declares = describe(state)
    chances = chances_of(_layers(), features, declares)
    if len(state.turns) + 1 == MAX_TURNS:  # whatever does not win now is a draw
        chances = np.where(declares, 1, 0.5)
    return {card: float(chances[INDEX[card]]) - 0.5 for card in (*state.stock, state.pile[-1])}


def chances_of(layers: list[Floats], features: Floats, declares: Flags) -> Floats:
    return np.where(declares, 1, predict(layers, features)[..., 0])


def describe(state: State) -> tuple[Floats, Flags]:
    """Returns, for each card of the pack if the mover drew it, the network's input and whether it wins."""
    assert state.joker_rank
    seat = len(state.turns) % 2
    mine, theirs = (_shape(state.hands[each], state.joker_rank) for each in (seat, 1 - seat))
    wild = np.array([card[0] == state.joker_rank for card in PACK])
    stock, pile = by_card(Counter(state.stock)), by_card(Counter(state.pile))
    # The pile comes round again as the stock runs out.
    supply = stock + pile * np.exp(-stock.sum() / 4)
    supply *= 4 / supply.sum()

    away = mine.away - mine.wanted
    still_wanted = mine.wanted & ~mine.wanted[:, None]
    wanted = mine.then_wanted | still_wanted
    thrown = ~mine.wanted * np.where(
        mine.useful, 0.4, 1
    )  # roughly, the chance that the card goes straight out
    their_wants = theirs.wanted & ~wild
    my_outs, their_outs = wanted @ supply, theirs.wanted @ supply
    columns = [
        *(np.minimum(away, 6) == np.arange(1, 7)[:, None]),
        *(np.clip(theirs.away, 1, 6) == np.arange(1, 7)),
        (theirs.away - away) / 3,
        away / FARTHEST,
        theirs.away / FARTHEST,
        (mine.jokers + wild) / 3,
        theirs.jokers / 3,
        mine.pure_away / 2,
        theirs.pure_away / 2,
        wild,
        mine.wanted,
        mine.useful,
        # What each hand waits for, and where those cards are.
        my_outs,
        their_outs,
        np.log(my_outs + 0.05) / 2,
        np.log(their_outs + 0.05) / 2,
        mine.then_wanted @ supply,
        still_wanted @ supply,
        wanted @ (supply * ~theirs.wanted * ~theirs.useful),
        theirs.wanted @ (supply * ~mine.wanted * ~mine.useful),
        wanted @ (supply * wild),
        theirs.wanted @ (supply * wild),
        mine.useful @ supply / 2,
        theirs.useful @ supply / 2,
        wanted @ theirs.spare / (theirs.spare.sum() + 1e-6),
        wanted @ (theirs.spare == 1) / 2,
        their_wants @ mine.spare / (mine.spare.sum() + 1e-6),
        their_wants @ (mine.spare == 1) / 2,
        their_wants,
        their_wants * thrown,
        their_wants * thrown * (theirs.away == 1),
        len(state.stock) / 76,
        (len(state.turns) / MAX_TURNS) ** 2,
    ]
    return np.array(np.broadcast_arrays(*columns), np.float32).T, away <= 0


@lru_cache(maxsize=4)  # a hand is the opponent's for one turn, and then the mover's
def _shape(cards: Cards, joker_rank: str) -> _Shape:
    hand = Hand(cards, joker_rank)
    plans = hand.nearest_plans(slack=1)
    gaps, away = hand.gaps(plans), int(plans.missing.min())
    nearest = plans.missing == away
    wild = np.array([card[0] == joker_rank for card in PACK])
    wild_bits = int((1 << _PLACES[wild]).sum())
    wants = np.bitwise_or.reduce(gaps.wanted) | wild_bits * gaps.takes_joker
    wanted, useful = (_flags(np.bitwise_or.reduce(wants[rows])) for rows in (nearest, ~nearest))
    wanted |= not away

    # By nearest or not, and by piece: the cards that it takes, and what else its plans would then wait for.
    takes, besides, within = np.zeros((3, 2, gaps.pieces.max() + 1), np.int64)
    for place, (pieces, holes, sizes) in enumerate(zip(gaps.pieces, gaps.wanted, gaps.sizes, strict=True)):
        rows = np.flatnonzero(holes)
        where = (1 - nearest[rows], pieces[rows])
        others = np.bitwise_or.reduce(np.delete(gaps.wanted, place, 0)) | wild_bits * gaps.takes_joker
        np.bitwise_or.at(takes, where, holes[rows])
        np.bitwise_or.at(besides, where, others[rows])
        np.bitwise_or.at(within, where, (holes * (sizes > 1))[rows])
    waits = _flags(takes) * (besides[..., None] | within[..., None] & _PARTNERS)
    closer, as_close = _flags(np.bitwise_or.reduce(waits, axis=1))
    then_wanted = np.where(wanted[:, None], closer, as_close)
    then_wanted[wild] = _wanted_with_joker(cards, joker_rank, wild)

    spare = np.zeros(len(PACK), np.float32)
    for card in hand.distinct:
        spare[INDEX[card]] = hand.holds(plans.spare[nearest], card).mean()
    pure_away = int(gaps.sizes[0, nearest].min())
    return _Shape(away, hand.jokers, pure_away, wanted, useful & ~wanted, spare, then_wanted)


def _wanted_with_joker(cards: Cards, joker_rank: str, wild: Flags) -> Flags:
    hand = Hand((*cards, joker_rank + "s"), joker_rank)
    gaps = hand.gaps(hand.nearest_plans())
    return _flags(np.bitwise_or.reduce(gaps.wanted, axis=None)) | wild & gaps.takes_joker.any()


def _flags(bits: Ints) -> Flags:
    return bits[..., None] >> _PLACES & 1 == 1


@cache
def _layers() -> list[Floats]:
    with np.load(WORTH_WEIGHTS) as stored:
        return [stored[name] for name in stored.files]
