"""Copies the books' new scores into a club's results and tallies, when someone looks at them.

So a move pays nothing for clubs, and a game, a sheet and a ruling all arrive by the one road.
"""

from collections import Counter, defaultdict
from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db import connection, transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from games.clubs.models import Club, Membership, Result, Tally
from games.models import Game
from ledger.models import Score

_BATCH = 2000
# A look writes nothing unless it finds a result, or has passed over this many scores of other people's.
_STRIDE = 500
# Longer than any transaction: on PostgreSQL a score can commit after one with a higher id.
_IN_FLIGHT = timedelta(minutes=10)
_FIGURES = ("games", "wins", "net_points", "cents")
_TALLY_KEY = ("variant", "month", "player_id", "opponent_id")


def catch_up(club: Club) -> None:
    """Call before reading a club's results or tallies."""
    settled = _settled(club)
    if settled - club.counted_to < _STRIDE and not _uncounted(club, after=club.counted_to).exists():
        return
    after, is_done = club.counted_to, False
    while not is_done:
        with transaction.atomic():
            row = Club.objects.filter(pk=club.pk)
            counted_to = row.select_for_update(no_key=True).get().counted_to
            scores = list(_uncounted(club, after=max(after, counted_to)).order_by("pk")[:_BATCH])
            _count(club, scores)
            is_done = len(scores) < _BATCH
            after = settled if is_done else scores[-1]["pk"]
            club.counted_to = max(counted_to, min(after, settled))
            row.update(counted_to=club.counted_to)


def newest_settled_score() -> int:
    """Returns where a new club starts counting."""
    return _settled(Club())


def _settled(club: Club) -> int:
    """Returns an id at or below which no new score can appear."""
    scores = Score.objects.filter(pk__gt=club.counted_to)
    if connection.vendor != "sqlite":
        scores = scores.filter(created_at__lt=timezone.now() - _IN_FLIGHT)
    return scores.aggregate(newest=Max("pk", default=club.counted_to))["newest"]


def _uncounted(club: Club, *, after: int) -> QuerySet:
    """Returns a query for the latest scores of the club's games, where it has not counted them."""
    game = Game.objects.filter(series=OuterRef("series"), number=OuterRef("number"))
    spells = Membership.objects.filter(club=club)
    throughout = spells.filter(
        Q(left_at=None) | Q(left_at__gt=OuterRef("over_at")), joined_at__lte=OuterRef("dealt_at")
    )
    counted = Result.objects.filter(
        club=club, series=OuterRef("series"), number=OuterRef("number"), score=OuterRef("pk")
    )
    return (
        Score.objects.filter(~Exists(counted), pk__gt=after, correction=None)
        .filter(Exists(spells.filter(player=OuterRef("series__challenger"))))
        .annotate(
            # Games with real cards have no deal, and are all dated by their sheet.
            dealt_at=Coalesce(Subquery(game.values("dealt_at")), "series__started_at"),
            over_at=Coalesce(Subquery(game.values("ended_at")), "series__ended_at"),
        )
        .filter(
            Exists(throughout.filter(player=OuterRef("series__challenger"))),
            Exists(throughout.filter(player=OuterRef("series__opponent"))),
        )
        .values(
            *("pk", "series", "number", "winner", "loser", "points", "corrects", "over_at"),
            game_id=Subquery(game.values("pk")),
            variant=F("series__variant"),
            stake=F("series__cents_per_point"),
        )
    )


def _count(club: Club, scores: list[dict]) -> None:
    corrected = {(score["series"], score["number"]) for score in scores if score["corrects"]}
    earlier = club.results.filter(series__in={series for series, _ in corrected})
    old = [result for result in earlier if (result.series_id, result.number) in corrected]
    new = [_result_of(club, score) for score in scores]
    Result.objects.filter(pk__in=[result.pk for result in old]).delete()
    Result.objects.bulk_create(new)
    changes: defaultdict[tuple, Counter[str]] = defaultdict(Counter)
    for sign, results in ((-1, old), (1, new)):
        for each in (result for result in results if result.winner_id):
            for month in (each.month, Tally.ALL_TIME):
                won = changes[each.variant, month, each.winner_id, each.loser_id]
                won.update(games=sign, wins=sign, net_points=sign * each.points, cents=sign * each.cents)
                lost = changes[each.variant, month, each.loser_id, each.winner_id]
                lost.update(games=sign, net_points=-sign * each.points, cents=-sign * each.cents)
    _add_to_tallies(club, changes)


def _result_of(club: Club, score: dict) -> Result:
    return Result(
        club=club,
        score_id=score["pk"],
        series_id=score["series"],
        number=score["number"],
        game_id=score["game_id"],
        variant=score["variant"],
        winner_id=score["winner"],
        loser_id=score["loser"],
        points=score["points"],
        cents=score["points"] * score["stake"],
        ended_at=score["over_at"],
        month=f"{score['over_at'].astimezone(ZoneInfo(club.time_zone)):%Y-%m}",
    )


def _add_to_tallies(club: Club, changes: dict[tuple, Counter[str]]) -> None:
    touched = {f"{name}__in": {key[at] for key in changes} for at, name in enumerate(_TALLY_KEY)}
    for row in club.tallies.filter(**touched).values_list(*_TALLY_KEY, *_FIGURES):
        if (key := row[: len(_TALLY_KEY)]) in changes:
            changes[key].update(dict(zip(_FIGURES, row[len(_TALLY_KEY) :], strict=True)))
    Tally.objects.bulk_create(
        [
            Tally(club=club, **dict(zip(_TALLY_KEY, key, strict=True)), **sums)
            for key, sums in changes.items()
        ],
        update_conflicts=True,
        unique_fields=["club", *_TALLY_KEY],
        update_fields=_FIGURES,
    )
