"""Gin Ricky hands as rows of 52 zeros and ones, so that many are weighed in one matrix product."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from games.rules.cards import RANKS, SUITS, Card
from games.rules.ricky import MELDS, VALUE

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

CARDS = tuple(rank + suit for suit in SUITS for rank in RANKS)
INDEX = {card: index for index, card in enumerate(CARDS)}
ALONE = np.eye(52, dtype=np.float32)  # row c holds card c alone
VALUES = np.array([VALUE[card] for card in CARDS], np.float32)


def row(cards: Iterable[Card]) -> Floats:
    return ALONE[[INDEX[card] for card in cards]].sum(0)


# A winning hand is a three and a four with no card in common, so a sum over all of them is a
# product with APART.
THREES, FOURS = (np.array([row(meld) for meld in MELDS if len(meld) == size]) for size in (3, 4))
APART = (THREES @ FOURS.T == 0).astype(np.float32)
ALL_MELDS = np.concatenate([THREES, FOURS])
MELD_SIZES = ALL_MELDS.sum(1)
MELD_VALUES = ALL_MELDS @ VALUES

_BASE_BITS = 13  # 2 ** 13 is more than the number of such pairs


def nearness(hands: Floats) -> tuple[Ints, Floats]:
    """The most cards each hand shares with a winning hand, and in how many ways it shares that many."""
    threes, fours = (np.exp2(_BASE_BITS * (hands @ melds.T)) for melds in (THREES, FOURS))
    # Each pair of melds adds one to the digit of this number that stands for the cards it shares.
    tally = ((threes @ APART) * fours).sum(-1) * np.float32(1.0001)
    shared = (np.log2(tally) // _BASE_BITS).astype(np.intp)
    return shared, np.floor(np.ldexp(tally, -_BASE_BITS * shared))


def deadwood(hands: Floats) -> Floats:
    """The value of each hand less its best meld: its points, unless it is a winning hand."""
    return hands @ VALUES - ((hands @ ALL_MELDS.T == MELD_SIZES) * MELD_VALUES).max(-1)


def discards(eights: Floats) -> tuple[Ints, Floats]:
    """For n hands of eight: their cards (n, 8), and the seven that throwing each one keeps (n * 8, 52)."""
    cards = np.nonzero(eights)[1].reshape(-1, 8)
    return cards, (eights[:, None] - ALONE[cards]).reshape(-1, 52)
