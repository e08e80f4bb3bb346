"""A state as JSON values, for the database. The variant and the secret are stored beside it."""

from typing import Any

from games.rules.engine import Ending, Outcome, State, Turn
from games.rules.variant import Variant

_NO_CARD = "--"


def dump(state: State) -> dict[str, Any]:
    outcome = state.outcome
    return {
        "hands": [" ".join(hand) for hand in state.hands],
        "stock": " ".join(state.stock),
        "pile": " ".join(state.pile),
        "joker": state.joker,
        "turns": " ".join((took or _NO_CARD) + (threw or "") for took, threw in state.turns),
        "shuffles": state.shuffles,
        "outcome": [outcome.ending.value, outcome.winner, *outcome.points] if outcome else None,
    }


def load(stored: dict[str, Any], variant: Variant, secret: bytes) -> State:
    first, second = stored["hands"]
    outcome = stored["outcome"]
    return State(
        variant=variant,
        secret=secret,
        hands=(tuple(first.split()), tuple(second.split())),
        stock=tuple(stored["stock"].split()),
        pile=tuple(stored["pile"].split()),
        joker=stored["joker"],
        turns=tuple(
            Turn(None if turn.startswith(_NO_CARD) else turn[:2], turn[2:] or None)
            for turn in stored["turns"].split()
        ),
        shuffles=stored["shuffles"],
        outcome=Outcome(Ending(outcome[0]), outcome[1], (outcome[2], outcome[3])) if outcome else None,
    )
