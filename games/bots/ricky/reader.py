"""The reader: from what the opponent took, passed and threw, a guess at their hand."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from games.bots.ricky.hands import VALUES, Floats
from games.bots.ricky.memory import FULL_STOCK, Memory
from games.bots.ricky.network import Network
from games.rules.engine import MAX_TURNS

MOST_POINTS = 82


class OfCard(IntEnum):
    """What is guessed about each card, from 0 to 1."""

    HELD = 0
    WINS = 1  # they would go out with it
    HELPS = 2  # it would bring them closer to a winning hand
    MELDS = 3  # how much it would add to their best meld


class OfHand(IntEnum):
    """What is guessed about the whole hand and its player, from 0 to 1."""

    POINTS = 0  # as a share of MOST_POINTS
    ONE_AWAY = 1
    TWO_AWAY = 2
    DRAWS_OUT = 3  # the next card of the stock wins for them
    HAS_MELD = 4
    SHEDS_POINTS = 5  # they play like `easy`
    CHASES_WINS = 6  # they play like `medium`


OUTPUTS = 13 * len(OfCard) + len(OfHand)


class Belief(NamedTuple):
    """By game, what the player to move makes of it."""

    cards: Floats  # by OfCard and card
    hand: Floats  # by OfHand
    live: Floats  # by card: the chance that it is in the stock
    pile: Floats
    stock: Floats
    clock: Floats

    @property
    def points(self) -> Floats:
        return MOST_POINTS * self.hand[:, OfHand.POINTS]


def believe(reader: Network, hands: Floats, memory: Memory) -> Belief:
    guesses = squash(reader(clues(hands, memory))).reshape(-1, 4, OUTPUTS)
    of_cards = guesses[..., : -len(OfHand)].reshape(-1, 4, len(OfCard), 13)
    cards = of_cards.transpose(0, 2, 1, 3).reshape(-1, len(OfCard), 52)
    known, unseen = whereabouts(hands, memory)
    live = unseen * (1 - cards[:, OfCard.HELD])
    cards[:, OfCard.HELD] = known + unseen - live
    hand = guesses[..., -len(OfHand) :].mean(1)
    return Belief(cards, hand, live, memory.pile[:, :52], memory.stock.astype(np.float32), _clock(memory))


def whereabouts(hands: Floats, memory: Memory) -> tuple[Floats, Floats]:
    """The cards the opponent was seen to take and still holds, and the cards that cannot be seen."""
    known = np.sign(memory.taken[:, 1 - memory.turns % 2, :52])
    return known, 1 - hands - known - memory.pile[:, :52]


def clues(hands: Floats, memory: Memory) -> Floats:
    """The reader's input: four rows a game. No suit is special, so one network reads each in turn."""
    thrown, passed, taken = (
        turns[:, 1 - memory.turns % 2, :52] for turns in (memory.thrown, memory.passed, memory.taken)
    )

    def fading(turns: Floats, rate: float) -> Floats:
        return np.sign(turns) * np.exp(np.maximum(rate * (turns - memory.turns), -20))

    planes = np.stack(
        [
            hands,
            memory.pile[:, :52],
            memory.revealed[:, :52] * (1 - hands),
            fading(thrown, 0.02),
            fading(thrown, 0.15),
            fading(thrown, 0.6),
            fading(passed, 0.02),
            fading(passed, 0.2),
            np.sign(taken),
            fading(taken, 0.2),
        ],
        axis=1,
    )
    by_suit = planes.reshape(len(hands), -1, 4, 13).transpose(0, 2, 1, 3).reshape(len(hands), 4, -1)
    # Runs in the other suits would be lost in the sum over suits, so they are counted here.
    took = np.sign(taken).reshape(-1, 4, 13)
    neighbours = [(took[..., gap:] * took[..., :-gap]).sum((1, 2)) for gap in (1, 2)]
    overall = np.column_stack(
        [by_suit.sum(1) / 2, planes.sum(2) / 6, planes @ VALUES / 40, *neighbours, _clock(memory)]
    )
    return np.concatenate([by_suit, overall[:, None].repeat(4, 1)], axis=2).reshape(4 * len(hands), -1)


def squash(logits: Floats) -> Floats:
    return (1 + np.tanh(logits / 2)) / 2


def _clock(memory: Memory) -> Floats:
    clock = np.empty((len(memory.stock), 7), np.float32)
    clock[:, :4] = *(1 - np.exp(-memory.turns / np.array([3, 10, 30]))), memory.turns / MAX_TURNS
    clock[:, 4] = memory.stock / FULL_STOCK
    clock[:, 5] = 1 / memory.stock
    clock[:, 6] = memory.revealed.any(1)
    return clock
