"""What a Deal Rummy game is worth to the mover with each card that they might draw."""

from math import tanh

from games.bots.rummy.plans import Hand, distance
from games.rules import State
from games.rules.cards import Card


def worths(state: State) -> dict[Card, float]:
    seat = len(state.turns) % 2
    mine, theirs = (distance(state.hands[each], state.joker_rank) for each in (seat, 1 - seat))
    wanted = Hand(state.hands[seat], state.joker_rank).wanted()

    def worth(card: Card) -> float:
        away = mine - (card in wanted or card[0] == state.joker_rank)
        return tanh((theirs - away) / (theirs + away)) / 2 if away > 0 else 0.5

    return {card: worth(card) for card in (*state.stock, state.pile[-1])}
