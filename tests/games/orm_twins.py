"""Each function of games.plain_sql, written with the ORM."""

from django.db.models import F, Q
from django.utils import timezone

from accounts.logins import Login
from accounts.models import Notice
from accounts.notifications.models import Delivery, Outlet
from games.models import Game, Seat
from ledger.models import Series


def login_of(session_key):
    return Login.of_session(session_key)


def is_logged_in(login):
    return login.is_valid()


def lock_series_of(game_id):
    its_series = Game.objects.filter(pk=game_id).values("series")
    return Series.objects.select_for_update(no_key=True).filter(pk__in=its_series).first()


def seats_at(game_id):
    return list(Seat.objects.filter(game=game_id).select_related("player", "game").order_by("index"))


def log_move(move):
    move.save()


def save_game(game):
    game.save()


def queue_alert(player_id, about, game_id, wait):
    now, outlets = timezone.now(), Outlet.objects.filter(player=player_id)
    deliveries = [
        Delivery(outlet=outlet, about=about, subject=game_id, created_at=now, due_at=now + wait)
        for outlet in (outlets if about == "turn" else outlets.devices())
    ]
    return bool(Delivery.objects.bulk_create(deliveries))


def open_games_of(player_id):
    seats = Seat.objects.filter(player=player_id, stage=Seat.Stage.PLAYING)
    seats = seats.order_by(F("game__deadline").asc(nulls_last=True), "game")
    is_overdue = Q(game__deadline__isnull=False, game__deadline__lt=timezone.now())
    your_turn, waits_for_computer = Q(game__to_move=F("index")), Q(game__computer_due_at__isnull=False)
    return list(
        seats.values_list(
            "game",
            "game__version",
            your_turn,
            "opponent",
            waits_for_computer,
            is_overdue,
            "game__clock_version",
        )
    )


def unread_count(player_id):
    return Notice.objects.filter(player=player_id, read_at=None).count()
