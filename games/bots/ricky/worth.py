"""What a Gin Ricky game is worth to the mover with each card that they might draw."""

import numpy as np

from games.bots.ricky.hands import ALONE, INDEX, row
from games.bots.ricky.judge import weigh
from games.bots.ricky.memory import Memory
from games.bots.ricky.network import load
from games.bots.ricky.reader import believe
from games.rules import State, view_of
from games.rules.cards import Card
from games.rules.ricky import points


def worths(state: State) -> dict[Card, float]:
    seat = len(state.turns) % 2
    cards, hand = (*state.stock, state.pile[-1]), row(state.hands[seat])[None]
    belief = believe(load("reader"), hand, Memory.of(view_of(state, seat)))
    verdict = weigh(load("judge"), hand + ALONE[[INDEX[card] for card in cards]], belief)
    values = np.where(verdict.wins.any(1), points(state.hands[1 - seat]), verdict.value.max(1))
    return dict(zip(cards, values.tolist(), strict=True))
