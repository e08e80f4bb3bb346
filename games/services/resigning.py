"""Resigning all of a player's series in a few statements, however many games they hold.

It leaves the rows that `stopping.resign` would, one series at a time, and a test holds it to that.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import F, IntegerField, JSONField, OuterRef, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User
from games import rules
from games.models import Game, LoggedMove, Seat
from games.rules import snapshot
from games.rules.moves import Action
from games.services.events import AllResigned
from ginricky.lib.bulk import LookedUp, insert_for_each
from ginricky.lib.events import announce
from ledger import course, scores
from ledger.models import Score

_RESIGN = rules.Move(Action.RESIGN)


class Resignation(NamedTuple):
    """An open game, as it would be if its player resigned it at this `version`."""

    game_id: int
    version: int
    series_id: int
    opponent_id: int
    points: int
    cents: int
    snapshot: dict[str, Any]


def resignations_of(player: User, planned: Iterable[Resignation] = ()) -> list[Resignation]:
    """Returns one for each open game, and writes nothing. Those `planned` are kept if they still hold."""
    playing = _playing(player)
    current = set(playing.values_list("game", "game__version"))
    found = [each for each in planned if (each.game_id, each.version) in current]
    if others := {game_id for game_id, _ in current} - {each.game_id for each in found}:
        found += map(_resigned, playing.filter(game__in=others).select_related("game__series"))
    return sorted(found, key=lambda each: each.game_id)


def _resigned(seat: Seat) -> Resignation:
    game, state = seat.game, rules.play(seat.game.load_state(), seat.index, _RESIGN)
    assert state.outcome
    points = sum(state.outcome.points)
    cents = points * game.series.cents_per_point
    return Resignation(
        game.pk, game.version, game.series_id, seat.opponent_id, points, cents, snapshot.dump(state)
    )


def resign_all(player: User, resignations: Collection[Resignation]) -> None:
    """The caller has held the locks on the player's running series since `resignations_of` last looked."""
    if not resignations:
        return
    now, seats = timezone.now(), _playing(player).order_by("game")
    games = Game.objects.filter(pk__in=seats.values("game"))
    insert_for_each(
        seats,
        LoggedMove,
        game=F("game"),
        number=F("game__version") + 1,
        seat=F("index"),
        text=str(_RESIGN),
        at=now,
    )
    insert_for_each(
        seats,
        Score,
        series=F("game__series"),
        number=F("game__number"),
        winner=F("opponent"),
        loser=F("player"),
        points=LookedUp("game", {each.game_id: each.points for each in resignations}, IntegerField()),
    )
    games.update(
        version=F("version") + 1,
        snapshot=LookedUp("pk", {each.game_id: each.snapshot for each in resignations}, JSONField()),
        to_move=None,
        deadline=None,
        computer_due_at=None,
        ended_at=now,
        score=Subquery(
            Score.objects.filter(series=OuterRef("series"), number=OuterRef("number")).values("pk")
        ),
    )
    scores.enter_all(Score.objects.filter(pk__in=games.values("score")))
    Seat.objects.filter(game__in=games).update(stage=Seat.Stage.RESULT)  # last: the others are found by it
    lost = Counter[int]()
    for each in resignations:
        lost[each.series_id] += each.points
    course.end_resigned(lost, by=player)
    opponent_ids = {each.opponent_id for each in resignations}
    announce(AllResigned(player, set(lost), opponent_ids, [each.game_id for each in resignations]))


def _playing(player: User) -> QuerySet[Seat]:
    return Seat.objects.filter(player=player, stage=Seat.Stage.PLAYING)
