"""What happens at a table, as announced through ginricky.lib.events."""

from collections.abc import Collection
from dataclasses import dataclass

from accounts.models import User
from games.models import Seat
from games.services.locking import LockedGame
from ledger.events import OfferChanged


@dataclass(frozen=True)
class GameChanged:
    """Holds the hidden cards: a listener shows only a seat's view of them."""

    position: LockedGame


class GameDealt(GameChanged): ...


class GameMoved(GameChanged): ...


class GameEnded(GameMoved): ...


@dataclass(frozen=True)
class GameClaimed:
    position: LockedGame
    by: Seat
    stops_series: bool


@dataclass(frozen=True)
class TurnRunningOut:
    seat: Seat
    hours: int  # less than this is left


@dataclass(frozen=True)
class MoreTimeGiven:
    position: LockedGame
    by: Seat


@dataclass(frozen=True)
class ClocksChanged:
    """Someone went away or came back, or an outage was given back."""

    player_ids: frozenset[int]  # whose pages show it


class ChallengeTurned(OfferChanged):
    """Accepted while its challenger was elsewhere. Whoever accepted is its challenger now."""


@dataclass(frozen=True)
class AllResigned:
    """A player who is leaving resigned every running series. No GameEnded or SeriesEnded is announced."""

    by: User
    series_ids: Collection[int]
    opponent_ids: Collection[int]
    game_ids: Collection[int]
