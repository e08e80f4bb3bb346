"""The expert's moves put into words: hints and reviews."""

from games.bots.advice import Advice
from games.bots.ricky.expert import move_values
from games.rules import Move, SeatView
from games.rules.cards import label
from games.rules.moves import TAKE_PILE


def hint(view: SeatView) -> Advice:
    values = move_values(view)
    move = max(values, key=values.__getitem__)
    if move.card:
        return Advice(move, f"Throw {label(move.card)}: it does the least for your hand.")
    if move == TAKE_PILE:
        return Advice(move, f"Take {label(view.pile[-1])}: it helps more than a blind draw is likely to.")
    return Advice(move, f"Draw from the stock: it is likely to help more than {label(view.pile[-1])}.")


def review(view: SeatView, played: Move) -> Advice | None:
    values = move_values(view)
    return hint(view) if played in values and max(values.values()) - values[played] > 1 else None
