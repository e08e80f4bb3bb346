"""`expert`: the reader guesses the opponent's hand, and the judge puts a value on every move."""

from dataclasses import dataclass
from random import Random

import numpy as np

from games.bots.ricky.hands import ALONE, CARDS, INDEX, Floats, row
from games.bots.ricky.judge import Verdict, weigh
from games.bots.ricky.memory import Memory
from games.bots.ricky.network import load
from games.bots.ricky.reader import Belief, believe
from games.rules import Move, SeatView
from games.rules.cards import Card
from games.rules.engine import Phase
from games.rules.moves import DRAW_STOCK, TAKE_PILE, Action

CLOSE_CALL = 1.5  # points: within this, every card that the stock might give is looked at


@dataclass(frozen=True, slots=True)
class Analysis:
    values: dict[Move, float]  # of each legal move, in expected net points
    winning: tuple[Move, ...]
    belief: Belief
    throw: Card  # the best discard or, before the draw, the one to follow taking the pile's card

    @property
    def best(self) -> Move:
        return max(self.winning or self.values, key=self.values.__getitem__)


def expert(view: SeatView, rng: Random) -> Move:
    return analyse(view).best


def analyse(view: SeatView) -> Analysis:
    drawing = view.phase is Phase.DRAW
    hand = row(view.hand[:7])[None]
    eighth = view.pile[-1] if drawing else view.hand[-1]
    belief = believe(load("reader"), hand, Memory.of(view))
    verdict = weigh(load("judge"), hand + row([eighth]), belief)
    cards = [CARDS[card] for card in verdict.cards[0]]
    values = dict(zip(cards, verdict.value[0].tolist(), strict=True))
    outs = [card for card, wins in zip(cards, verdict.wins[0], strict=True) if wins]
    keep = max(outs or [card for card in cards if card != eighth], key=values.__getitem__)

    if drawing:
        draws = {
            DRAW_STOCK: _stock_value(hand, eighth, values[keep], verdict, belief),
            TAKE_PILE: values[keep],
        }
        winning: tuple[Move, ...] = ()
        if eighth in outs:  # a hand dealt complete goes out after either draw
            winning = (DRAW_STOCK, TAKE_PILE)
        elif outs:
            winning = (TAKE_PILE,)
        return Analysis(draws, winning, belief, keep)
    if view.turns[-1].took and values[eighth] >= values[keep]:
        # Throwing back the card just taken stalls the game, so it never counts for more than the stock did.
        values[eighth] = min(values[eighth], _stock_value(hand, eighth, values[keep], verdict, belief))
    throws = {Move(Action.DISCARD, card): value for card, value in values.items()}
    going_out = tuple(Move(Action.DISCARD, card) for card in outs)
    return Analysis(throws, going_out, belief, max(outs or cards, key=values.__getitem__))


def _stock_value(hand: Floats, top: Card, to_beat: float, verdict: Verdict, belief: Belief) -> float:
    glance = verdict.before_stock[verdict.cards == INDEX[top]].item()
    draws = np.nonzero(belief.live[0])[0]
    if abs(glance - to_beat) > CLOSE_CALL or not len(draws):
        return glance
    ahead = weigh(load("judge"), hand + ALONE[draws], belief)
    best = np.where(ahead.wins.any(1), belief.points, ahead.value.max(1))
    return float(np.average(best, weights=belief.live[0, draws]))
