"""What happens in a club, as announced through ginricky.lib.events."""

from dataclasses import dataclass

from accounts.models import User
from games.clubs.models import Club, League
from ledger.models import Series


@dataclass(frozen=True)
class ClubChanged:
    club: Club


@dataclass(frozen=True)
class TermsChanged(ClubChanged):
    by: User


@dataclass(frozen=True)
class Called(ClubChanged):
    series: Series


@dataclass(frozen=True)
class MemberChanged(ClubChanged):
    player: User
    by: User | None  # nobody, if it followed from something else


class Joined(MemberChanged): ...


class Left(MemberChanged):
    """Or was removed."""


class RoleChanged(MemberChanged):
    """They are an organiser now, or no longer."""


@dataclass(frozen=True)
class LeagueChanged:
    league: League
    by: User | None = None


class LeagueOpened(LeagueChanged): ...


class LeagueStarted(LeagueChanged): ...


class LeagueEnded(LeagueChanged):
    """Its last pairing is decided, or it was closed."""


@dataclass(frozen=True, kw_only=True)
class PairingDealt(LeagueChanged):
    series: Series


@dataclass(frozen=True, kw_only=True)
class SheetStood(LeagueChanged):
    series: Series
    called_off: Series | None
