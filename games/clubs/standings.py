"""Who is best in a club, at one game, in a month or for all time."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum

from accounts.models import User
from games.clubs.counting import catch_up
from games.clubs.models import Club, Tally
from ledger.months import Month

FEW_GAMES = 20  # a figure that rests on fewer is marked


@dataclass
class Standing:
    player: User
    games: int
    wins: int
    net_points: int  # won less lost; in a game of deals, a deal is one point
    cents: int
    place: int = 0

    @property
    def losses(self) -> int:
        return self.games - self.wins

    @property
    def points_a_game(self) -> float:
        return self.net_points / self.games

    @property
    def rests_on_few(self) -> bool:
        return self.games < FEW_GAMES


def tallies_of(club: Club, variant: str, month: Month | None) -> QuerySet[Tally]:
    return club.tallies.filter(variant=variant, month=str(month or Tally.ALL_TIME))


def standings_of(club: Club, variant: str, month: Month | None = None) -> list[Standing]:
    """Returns everyone who has played, the most net points first. Those who are level share a place."""
    catch_up(club)
    sums = tallies_of(club, variant, month).values_list("player")
    rows = list(sums.annotate(Sum("games"), Sum("wins"), Sum("net_points"), Sum("cents")))
    players = User.objects.only("username", "name_key").in_bulk([row[0] for row in rows])
    standings = [Standing(players[player], games, *rest) for player, games, *rest in rows if games]
    standings.sort(key=lambda each: (-each.net_points, -each.wins, each.player.name_key))
    places: dict[int, int] = {}
    for place, each in enumerate(standings, 1):
        each.place = places.setdefault(each.net_points, place)
    return standings
