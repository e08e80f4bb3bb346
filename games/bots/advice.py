"""What the site asks of a game's computer players."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from random import Random

from games.rules import Move, SeatView

LEVELS = ("easy", "medium", "expert")

Player = Callable[[SeatView, Random], Move]


@dataclass(frozen=True, slots=True)
class Advice:
    move: Move
    reason: str  # one line, for the player


@dataclass(frozen=True, slots=True)
class Bots:
    players: Mapping[str, Player]  # by level
    # The expert's move in this view, the same every time.
    hint: Callable[[SeatView], Advice]
    # The expert's move, unless the one played was the same or just as good.
    review: Callable[[SeatView, Move], Advice | None]
