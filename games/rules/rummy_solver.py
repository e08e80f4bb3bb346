"""Finds the melds in a Deal Rummy hand.

Jokers are only counted. The other cards are one integer with a four-bit counter for each card, so
taking out a meld is a subtraction, and a borrow from a counter's top bit shows that a card was missing.
Both searches always place the lowest card left, which makes them blind to the order of the hand.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from games.rules.cards import LADDER, PACK, RANKS, SUITS, Card, Cards, by_suit

RUNS: tuple[Cards, ...] = tuple(
    tuple(rank + suit for rank in LADDER[low : low + size])
    for size in (4, 3)
    for suit in SUITS
    for low in range(len(LADDER) - size + 1)
)
SETS: tuple[Cards, ...] = tuple(
    tuple(rank + suit for suit in suits) for rank in RANKS for suits in combinations(SUITS, 3)
)
_BIT = {card: 1 << place for place, card in enumerate(PACK)}


class Shape(NamedTuple):
    """A meld, in reading order, with None where a joker stands."""

    places: tuple[Card | None, ...]
    is_run: bool

    @property
    def naturals(self) -> Cards:
        return tuple(filter(None, self.places))


Shapes = tuple[Shape, ...]
_JOKER_SET = Shape((None, None, None), is_run=False)
# What a declaration needs besides four melds, as bits.
_A_RUN, _SECOND_RUN, _PURE_RUN, _LONG_RUN = 1, 2, 4, 8
_EVERYTHING = 15


def _all_shapes() -> Iterator[Shape]:
    yield from (Shape(run, True) for run in RUNS)
    yield from (Shape(cards, False) for cards in SETS)
    for gap in (3, 2, 1, 0):
        yield from (Shape((*run[:gap], None, *run[gap + 1 :]), True) for run in RUNS if gap < len(run))
    yield from (Shape((*pair, None), False) for cards in SETS for pair in combinations(cards, 2))
    yield from (Shape((card, None, None), False) for card in PACK)


def _shapes_by_first_card() -> dict[Card, list[tuple[int, Cards, int, int, Shape]]]:
    """Each shape once (a joker at either end of a run is the same), with its bits, jokers and merits."""
    found: dict[Card, dict[tuple[int, int], tuple[int, Cards, int, int, Shape]]] = {card: {} for card in PACK}
    for shape in _all_shapes():
        cards, jokers = by_suit(shape.naturals), shape.places.count(None)
        bits = sum(map(_BIT.__getitem__, cards))
        merits = shape.is_run * (_A_RUN | _PURE_RUN * (not jokers) | _LONG_RUN * (len(shape.places) == 4))
        found[cards[0]].setdefault((bits, jokers), (bits, cards, jokers, merits, shape))
    return {card: list(shapes.values()) for card, shapes in found.items()}


_SHAPES = _shapes_by_first_card()
# By what is still needed, then by a meld's merits: what is needed after it.
_NEEDED_AFTER = [
    [needed & ~(merits | _SECOND_RUN * (merits & ~needed & _A_RUN)) for merits in range(16)]
    for needed in range(16)
]
# Grouping an unfinished hand: a pure run outweighs a meld, and a joker is spent only for a gain.
_MELD_WORTH, _CARD_WORTH, _JOKER_COST = 100, 2, 5
_SHORTFALL = [
    150 * bool(needed & _PURE_RUN) + 60 * bool(needed & _LONG_RUN) + 40 * bool(needed & _SECOND_RUN)
    for needed in range(16)
]


class Solver:
    """The searches over one hand of 13 or 14 cards."""

    def __init__(self, hand: Cards, joker_rank: str | None) -> None:
        naturals = by_suit(card for card in hand if card[0] != joker_rank)
        self._jokers = len(hand) - len(naturals)
        self._unit = unit = {card: 1 << 4 * place for place, card in enumerate(dict.fromkeys(naturals))}
        self._cards = sum(map(unit.__getitem__, naturals))
        self._borrows = 8 * sum(unit.values())
        absent = ~sum(map(_BIT.__getitem__, unit))
        self._options = [
            [
                (sum(map(unit.__getitem__, cards)), jokers, merits, shape)
                for bits, cards, jokers, merits, shape in _SHAPES[card]
                if not bits & absent and jokers <= self._jokers
            ]
            for card in unit
        ]
        self._has_pure_run = any(option[2] & _PURE_RUN for options in self._options for option in options)
        self._dead_ends: set[tuple[int, int, int]] = set()
        self._groupings: dict[tuple[int, int, int], tuple[int, Shapes]] = {}

    def split(self, thrown: Card | None = None) -> Shapes | None:
        """The four melds of a declaration, if the 13 cards left without `thrown` make one."""
        if not self._has_pure_run:
            return None
        if thrown in self._unit:
            return self._split(self._cards - self._unit[thrown], self._jokers, _EVERYTHING)
        return self._split(self._cards, self._jokers - (thrown is not None), _EVERYTHING)

    def _split(self, cards: int, jokers: int, needed: int) -> Shapes | None:
        if not cards:
            return None if needed or jokers % 3 else (_JOKER_SET,) * (jokers // 3)
        if (key := (cards, jokers, needed)) in self._dead_ends:
            return None
        after, borrows, spent = _NEEDED_AFTER[needed], self._borrows, _LONG_RUN & ~needed
        for code, used, merits, shape in self._options[(cards & -cards).bit_length() >> 2]:
            if used <= jokers and not (cards - code) & borrows and not merits & spent:
                rest = self._split(cards - code, jokers - used, after[merits])
                if rest is not None:
                    return (shape, *rest)
        self._dead_ends.add(key)
        return None

    def best_grouping(self) -> Shapes:
        """The melds that go furthest toward a declaration, for a hand that is not one."""
        return self._group(self._cards, self._jokers, _EVERYTHING)[1]

    def _group(self, cards: int, jokers: int, needed: int) -> tuple[int, Shapes]:
        if not cards:
            return -_SHORTFALL[needed], ()
        if known := self._groupings.get(key := (cards, jokers, needed)):
            return known
        after, borrows, lowest = _NEEDED_AFTER[needed], self._borrows, (cards & -cards).bit_length() >> 2
        best, melds = self._group(cards - (1 << 4 * lowest), jokers, needed)
        for code, used, merits, shape in self._options[lowest]:
            if used <= jokers and not (cards - code) & borrows:
                worth, rest = self._group(cards - code, jokers - used, after[merits])
                worth += _MELD_WORTH + _CARD_WORTH * len(shape.places) - _JOKER_COST * used
                if worth > best:
                    best, melds = worth, (shape, *rest)
        self._groupings[key] = best, melds
        return best, melds
