"""The chance that a hand is finished in time, by playing thousands of futures at once.

An event is a row of bits, one for each future. In each future the opponent leaves a number of turns, and
some unseen cards arrive in them. A hand is finished there if the arrivals fill the holes of some plan.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.bots.rummy.plans import (
    HOLE_BITS,
    HOLES,
    INDEX,
    IS_SET,
    LONG,
    NO_CARD,
    SIZE,
    Hand,
    Ints,
    Parts,
    Plans,
    run_starts,
)
from games.rules.cards import SUITS, Card

Events = NDArray[np.uint64]
Floats = NDArray[np.float64]

FUTURES = 4096
MAX_PLANS = 3000
SLACK = 1
# A further plan counts for less: a real player cannot see which cards to keep for it.
FURTHER_PLANS_WEIGHT = 0.4
_ALWAYS = ~np.uint64(0)
_WORDS = FUTURES // 64

_dice = np.random.default_rng(0)
_EVEN = (np.arange(FUTURES) + 0.5) / FUTURES
# Fixed, so that advice repeats: each copy of a card arrives in the futures where its luck is low enough.
_LUCK = _dice.permuted(np.tile(_EVEN, (2, NO_CARD, 1)), axis=2).astype(np.float32)
_TIME_LEFT = np.sort(_dice.gamma(2.5, 1 / 2.5, FUTURES))


class Outlook(NamedTuple):
    """By copy and card: the chance that it comes within reach in one turn, and in one draw from the stock."""

    per_turn: Floats
    per_draw: Floats
    turns_left: float  # the mean before the opponent declares


def _arrivals(outlook: Outlook, after_drawing: bool) -> Events:
    turns = np.rint(_TIME_LEFT * outlook.turns_left).astype(np.float32)
    within = outlook.per_turn.astype(np.float32)[..., None] * turns
    if after_drawing:
        within += outlook.per_draw.astype(np.float32)[..., None]
    return np.packbits(within > _LUCK, axis=2).view(np.uint64)


class Futures:
    """Weighs every discard from 14 cards, or with `drawing` also one more card from the stock."""

    def __init__(self, hand: Hand, joker_rank: str, outlook: Outlook, *, drawing: bool) -> None:
        self._hand = hand
        moments = (False, True) if drawing else (False,)
        copies = np.concatenate([_arrivals(outlook, after_drawing) for after_drawing in moments], axis=2)
        wild = [INDEX[joker_rank + suit] for suit in SUITS]
        self._jokers = self._joker_counts(copies[:, wild].reshape(8, -1))
        copies[:, wild] = 0
        pieces, roles, self._filled = self._pieces(copies[0] | copies[1], copies[0] & copies[1])
        plans = hand.plans(pieces, roles, SLACK)
        self._nearest = int(plans.missing.min())
        rows = self._likeliest(plans, pieces)
        rows = rows[np.lexsort((plans.spare[rows], plans.missing[rows]))]
        starts = run_starts(plans.missing[rows], plans.spare[rows])
        self._spare, self._missing = plans.spare[rows[starts]], plans.missing[rows[starts]]
        self._finished = np.bitwise_or.reduceat(self._finishes(plans, rows), starts)

    def without(self, card: Card, *, after_drawing: bool = False) -> float:
        """The chance of finishing the other 13 cards."""
        rows = np.flatnonzero(self._hand.holds(self._spare, card))
        return self._chance(rows, after_drawing)

    def as_held(self) -> float:
        """Returns the chance of finishing a hand of 13."""
        return self._chance(np.arange(len(self._spare)), after_drawing=False)

    def _chance(self, rows: Ints, after_drawing: bool) -> float:
        finished = self._finished[rows, _WORDS:] if after_drawing else self._finished[rows, :_WORDS]
        reach = self._nearest + 1 if after_drawing else self._nearest
        nearest = self._missing[rows] <= reach
        by_nearest, by_any = (
            np.bitwise_count(np.bitwise_or.reduce(events)).sum() for events in (finished[nearest], finished)
        )
        return float(by_nearest + FURTHER_PLANS_WEIGHT * (by_any - by_nearest)) / FUTURES

    def _joker_counts(self, arrivals: Events) -> Events:
        """Row n: at least n jokers are in hand."""
        at_least = np.zeros((6, arrivals.shape[1]), np.uint64)
        at_least[: self._hand.jokers + 1] = _ALWAYS
        for arrival in arrivals:
            at_least[1:] |= at_least[:-1] & arrival
        return at_least

    def _pieces(self, once: Events, twice: Events) -> tuple[Parts, Ints, Events]:
        """The pieces, their roles, and the events that each is filled with the help of 0, 1 or 2 jokers.

        One arrival must not fill two holes. So a piece claims the holes that another could want, and has a
        variant that claims nothing and waits for the second copy. Lone cards are too many for that, and
        look at other futures' arrivals instead.
        """
        hand = self._hand
        size, holes = SIZE[hand.cuts], HOLE_BITS[hand.cuts]
        near = np.flatnonzero(size >= 2)
        codes, wants = hand.codes[near], holes[near]
        claims = np.zeros_like(holes)
        claims[near] = np.bitwise_or.reduce(
            (wants[:, None] & wants) * hand.fits(codes[:, None] + codes), axis=1
        )
        patient = np.flatnonzero(claims)
        rows = np.concatenate([np.arange(len(size)), patient])
        # Each hole's row among the arrivals, of which there are three tables: once, elsewhere and twice.
        sources = HOLES[hand.cuts[rows]]
        sources[: len(size)][size < 2] += NO_CARD + 1
        sources[len(size) :] += 2 * (NO_CARD + 1) * (claims[patient, None] >> sources[len(size) :] & 1)
        claims = np.concatenate([claims, np.zeros_like(patient)])

        order = np.lexsort((-hand.joker_room[rows], claims, hand.codes[rows], hand.roles[rows]))
        rows, claims, sources = rows[order], claims[order], sources[order]
        always = np.full((1, once.shape[1]), _ALWAYS)
        elsewhere = once[:, np.arange(once.shape[1]) ^ 1]
        a, b, c, d = np.concatenate([once, always, elsewhere, always, twice])[sources.T]
        filled = np.empty((len(rows), 3, once.shape[1]), np.uint64)
        filled[:, 0] = a & b & c & d
        filled[:, 1] = filled[:, 2] = a & b & (c | d) | (a | b) & c & d
        sets = IS_SET[hand.cuts[rows]]
        filled[sets, 2] = (a | b | c)[sets]

        starts = run_starts(hand.roles[rows], hand.codes[rows], claims)
        filled = np.bitwise_or.reduceat(filled, starts)
        rows, claims = rows[starts], claims[starts]
        roles = hand.roles[rows]
        # A pure run whose holes are all gone would pass for a near plan and hide the live ones.
        alive = np.flatnonzero((roles >= LONG) | filled[:, 0].any(axis=1) | (size[rows] == 0))
        pieces = Parts(hand.codes[rows], size[rows], hand.joker_room[rows], claims)
        return pieces.at(alive), roles[alive], filled[alive]

    def _likeliest(self, plans: Plans, pieces: Parts) -> Ints:
        if len(plans.missing) <= MAX_PLANS:
            return np.arange(len(plans.missing))
        # A rough chance: pieces fill independently, and one with room for a joker has a little help.
        unaided = (np.bitwise_count(self._filled[:, 0]).mean(axis=1) + 0.01) / 64
        ease = np.log(unaided + (pieces.joker_room > 0) * (0.02 + 0.03 * self._hand.jokers))
        rough = ease[plans.pure] + ease[plans.run] + ease[plans.first] + ease[plans.second]
        return np.argpartition(0.5 * plans.missing - rough, MAX_PLANS)[:MAX_PLANS]

    def _finishes(self, plans: Plans, rows: Ints) -> Events:
        filled, jokers = self._filled, self._jokers
        # By the jokers that the other pieces take: this piece is filled with those that are left.
        last = [np.bitwise_or.reduce(filled & jokers[taken : taken + 3], axis=1) for taken in range(4)]
        pairs, rest = np.unique(plans.first[rows] * len(filled) + plans.second[rows], return_inverse=True)
        first, second = np.divmod(pairs, len(filled))
        firsts, seconds = filled[first], [events[second] for events in last]
        finished = np.zeros((len(rows), filled.shape[2]), np.uint64)
        for in_run in (0, 1):
            rests = firsts[:, 0] & seconds[in_run]
            rests |= firsts[:, 1] & seconds[in_run + 1]
            rests |= firsts[:, 2] & seconds[in_run + 2]
            finished |= filled[plans.run[rows], in_run] & rests[rest]
        finished &= filled[plans.pure[rows], 0]
        return finished
