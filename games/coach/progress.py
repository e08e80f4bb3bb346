"""One player's play over time."""

from collections import defaultdict
from datetime import datetime
from itertools import accumulate
from statistics import fmean
from typing import NamedTuple

from django.db.models import Count, Sum
from django.template.defaultfilters import date
from django.utils import timezone

from accounts.models import User
from games.bots.mistakes import Kind
from games.coach.figures import Totals, counted_games, totals_of
from ginricky.lib.charts import Chart, line_chart, shown_positions

_CHARTED_GAMES = 500
AVERAGED_GAMES = 10
_KINDS_SHOWN = 4


class Habit(NamedTuple):
    kind: Kind
    times: int
    cost: str  # of all of them


class Progress(NamedTuple):
    totals: Totals
    trend: tuple[str, str] | None  # given away a game: lately, and in as many games before
    given_away_chart: Chart | None
    luck_chart: Chart | None
    habits: list[Habit]  # the costliest first


def progress_of(player: User) -> list[Progress]:
    """Returns one for each variant that has an analysed game."""
    mistakes = player.exercises.filter(game__score__loser__isnull=False)
    kinds = defaultdict(list)
    for variant, *row in (
        mistakes.values_list("variant", "kind").annotate(times=Count("pk"), all=Sum("cost")).order_by("-all")
    ):
        kinds[variant].append(row)
    return [_progress(player, totals, kinds[totals.variant.key]) for totals in totals_of(player)]


def _progress(player: User, totals: Totals, kinds: list[list]) -> Progress:
    games = (
        counted_games(player).filter(game__variant=totals.variant.key).order_by("-game__ended_at", "-game")
    )
    latest = games.values_list("game__ended_at", "given_away", "luck")[:_CHARTED_GAMES]
    times, given, lucks = zip(*reversed(latest), strict=True)
    per_game, scale = totals.game_scale, totals.scale
    ends = range(1, len(given) + 1)
    averages = [per_game.round(fmean(given[max(0, end - AVERAGED_GAMES) : end])) for end in ends]
    so_far = [scale.round(luck) for luck in accumulate(lucks, initial=totals.luck - sum(lucks))][1:]

    def labels(values: list[int]) -> dict[int, str]:
        first = totals.games - len(values) + 1
        return {at: f"#{first + at:,} · {_day(times[at])}" for at in shown_positions(values)}

    trend = None
    if len(given) >= 2 * AVERAGED_GAMES:
        trend = per_game.size(averages[-1]), per_game.size(averages[-1 - AVERAGED_GAMES])
    return Progress(
        totals=totals,
        trend=trend,
        given_away_chart=line_chart(
            title="Given away a game",
            x_title="Game",
            labels=labels(averages),
            lines={f"Average of the last {AVERAGED_GAMES}": averages},
            show=per_game.size,
        ),
        luck_chart=line_chart(
            title=f"Luck so far, in {totals.unit}",
            x_title="Game",
            labels=labels(so_far),
            lines={"Luck": so_far},
            show=scale.signed,
        ),
        habits=[
            Habit(Kind(kind), count, scale.size(scale.round(cost)))
            for kind, count, cost in kinds
            if count > 1
        ][:_KINDS_SHOWN],
    )


def _day(time: datetime) -> str:
    return date(timezone.localtime(time), "j M Y")
