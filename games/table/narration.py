"""A seat's view in words."""

from collections.abc import Callable

from games.rules import SeatView
from games.rules.cards import Card, label, spoken
from games.rules.engine import MAX_TURNS, Ending


def last_move(view: SeatView, opponent: str, name: Callable[[Card], str] = label) -> str:
    """The opponent's latest turn, or as much of it as they have played."""
    theirs = view.turns[1 - view.seat :: 2]
    if not theirs:
        return f"{opponent} starts." if view.seat else "You start."
    took, threw = theirs[-1]
    drew = f"took {name(took)}" if took else "drew from the stock"
    return f"{opponent} {drew}" + (f" and threw {name(threw)}." if threw else ".")


def announcement(view: SeatView, opponent: str) -> str:
    """What a screen reader says when the table changes."""
    if view.outcome:
        return headline(view, opponent)
    if view.drawn:
        return f"You drew {spoken(view.drawn)}. Now discard."
    if view.your_turn:
        return f"{last_move(view, opponent, spoken)} Your turn: the pile shows {spoken(view.pile[-1])}."
    if view.turns and (threw := view.turns[-1].threw):
        return f"You threw {spoken(threw)}."
    return last_move(view, opponent, spoken)


def headline(view: SeatView, opponent: str) -> str:
    if view.outcome is None:
        return ""
    won = view.outcome.winner == view.seat
    winner, loser = ("You", opponent) if won else (opponent, "You")
    return {
        Ending.OUT: f"{winner} {'declared' if view.variant.must_declare else 'went out'}.",
        Ending.RESIGNED: f"{loser} resigned.",
        Ending.CLAIMED: f"{loser} ran out of time.",
        Ending.DRAWN: f"Nobody went out in {MAX_TURNS} turns.",
        Ending.STOPPED: "The series was stopped.",
    }[view.outcome.ending]
