"""Reads. Each takes the player, so that someone else's game is simply not found."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from accounts.models import User
from games.models import Seat
from games.table.tables import Table, table_of
from ledger.models import Series

RESULTS_ON_HOME = 10


def seats_of(player_id: int) -> QuerySet[Seat]:
    series = "game__series"
    return Seat.objects.filter(player=player_id).select_related(
        "game__score", f"{series}__challenger", f"{series}__opponent"
    )


def as_tables(seats: Iterable[Seat]) -> list[Table]:
    return [table_of(seat.game.series, seat, seat.game.load_state()) for seat in seats]


def table_for(player_id: int, game_id: int) -> Table:
    if tables := as_tables(seats_of(player_id).filter(game=game_id)):
        return tables[0]
    raise Http404


def home_tables(player: User) -> list[Table]:
    """Games that wait for the player, then fresh results, then games that wait for the opponent."""
    seats = seats_of(player.pk)
    playing = as_tables(seats.filter(stage=Seat.Stage.PLAYING).order_by("game"))
    results = as_tables(seats.filter(stage=Seat.Stage.RESULT).order_by("-game")[:RESULTS_ON_HOME])
    return sorted(playing + results, key=lambda table: (not table.view.your_turn, not table.view.outcome))


def series_for(player: User, series_id: int) -> Series:
    return get_object_or_404(Series.objects.of(player).with_players(), pk=series_id)


def offers_for(player: User) -> list[Series]:
    """Open challenges and offers to stop, from either side."""
    # Spelled out side by side, so that each part can use its (player, status) index.
    waiting = Q()
    for side in ("challenger", "opponent"):
        waiting |= Q(**{side: player}, status=Series.Status.INVITED)
        waiting |= Q(**{side: player}, status=Series.Status.ACTIVE, stop_offered_by__isnull=False)
    return sorted(Series.objects.filter(waiting).with_players(), key=lambda series: -series.pk)


def recent_opponents(player: User) -> list[User]:
    seats = Seat.objects.filter(player=player, stage=Seat.Stage.PUT_AWAY).order_by("-game")
    ids = set(seats.values_list("opponent", flat=True)[:200])
    return list(User.objects.filter(pk__in=ids, is_active=True, computer_level="").order_by("name_key"))
