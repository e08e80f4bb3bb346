"""Luck and play, added up. A game counts while its score has a winner, and by that score as it stands."""

from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Case, Count, F, FloatField, IntegerField, QuerySet, Sum, When

from accounts.models import User
from games.coach.models import SeatFigures
from games.rules import VARIANTS
from games.rules.variant import Variant

FEW_GAMES = 20


class Scale(NamedTuple):
    """How net points are shown: as whole steps, so that the parts of a result add up to it."""

    steps: int  # to a net point
    decimals: int = 0
    suffix: str = ""

    def round(self, net_points: float) -> int:
        return round(net_points * self.steps)

    def size(self, steps: int) -> str:
        return f"{abs(steps) / 10**self.decimals:,.{self.decimals}f}{self.suffix}"

    def signed(self, steps: int) -> str:
        return ("+" if steps > 0 else "−" if steps < 0 else "") + self.size(steps)


WHOLE = Scale(1)
TENTHS = Scale(10, 1)
# Of winning a deal. From even chances, a win is 50 more.
PERCENT = Scale(50, suffix="%")
FINE_PERCENT = Scale(500, 1, "%")


def counted_games(player: User) -> QuerySet[SeatFigures]:
    """Returns the player's analysed games, less those that were drawn, called off or voided."""
    return SeatFigures.objects.filter(player=player, game__score__loser__isnull=False)


def net_points() -> Case:
    """Returns an expression for a SeatFigures' result after any ruling."""
    points = F("game__score__points")
    return Case(
        When(game__score__loser=F("player"), then=-points), default=points, output_field=IntegerField()
    )


@dataclass(frozen=True)
class Totals:
    variant: Variant
    games: int
    net: int
    luck: float
    luck_cents: int
    given_away: float

    @property
    def is_few(self) -> bool:
        return self.games < FEW_GAMES

    @property
    def unit(self) -> str:
        return "deals" if self.variant.counts_deals else "points"

    @property
    def net_shown(self) -> str:
        return WHOLE.signed(self.net)

    @property
    def luck_shown(self) -> str:
        return self.scale.signed(self.scale.round(self.luck))

    @property
    def without_luck_shown(self) -> str:
        return self.scale.signed(self.scale.round(self.net) - self.scale.round(self.luck))

    @property
    def given_away_shown(self) -> str:
        """Returns it for one game."""
        return self.game_scale.size(self.game_scale.round(self.given_away / self.games))

    @property
    def scale(self) -> Scale:
        return TENTHS if self.variant.counts_deals else WHOLE

    @property
    def game_scale(self) -> Scale:
        return FINE_PERCENT if self.variant.counts_deals else TENTHS


def totals_of(player: User, against: User | None = None) -> list[Totals]:
    """Returns one for each variant that has an analysed game."""
    games = counted_games(player).filter(opponent=against) if against else counted_games(player)
    cents = Sum(F("luck") * F("game__series__cents_per_point"), output_field=FloatField())
    rows = games.values_list("game__variant").annotate(
        games=Count("pk"), net=Sum(net_points()), all_luck=Sum("luck"), cents=cents, given=Sum("given_away")
    )
    found = {
        key: Totals(VARIANTS[key], games, net, luck, round(cents), given_away)
        for key, games, net, luck, cents, given_away in rows
    }
    return [found[key] for key in VARIANTS if key in found]
