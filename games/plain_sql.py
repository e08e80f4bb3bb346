"""The statements of a move, a heartbeat and a handshake, which the site writes by hand to save time.

Each has a twin in the ORM, in tests/games/orm_twins.py, that a test holds it to and a benchmark times.
"""

from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from accounts.logins import Login
from accounts.models import User
from games.models import Game, LoggedMove, Seat
from ginricky.lib.sql import Reader, Writer, rows, written
from ledger.models import Series

_series, _seat, _player, _game = Reader(Series), Reader(Seat), Reader(User), Reader(Game)
_moves = Writer(LoggedMove, [])
_games = Writer(Game, ["version", "snapshot", "to_move"])

_SESSION = """
    SELECT login.session_data FROM django_session login
    WHERE login.session_key = %s AND login.expire_date > %s
"""
_PASSWORD = "SELECT player.password FROM accounts_user player WHERE player.id = %s AND player.is_active"
_LOGIN = """
    SELECT 1 FROM accounts_user player, django_session login
    WHERE player.id = %s AND player.is_active AND player.password = %s
    AND login.session_key = %s AND login.expire_date > %s
"""
# On SQLite a transaction already holds the one write lock.
_LOCK = f"""
    SELECT {_series.columns} FROM ledger_series
    WHERE ledger_series.id = (SELECT game.series_id FROM games_game game WHERE game.id = %s)
    {"FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""}
"""
_SEATS = f"""
    SELECT {_seat.columns}, {_player.columns}, {_game.columns} FROM games_seat
    JOIN accounts_user ON accounts_user.id = games_seat.player_id
    JOIN games_game ON games_game.id = games_seat.game_id
    WHERE games_seat.game_id = %s ORDER BY games_seat."index"
"""
_OPEN_GAMES = f"""
    SELECT game.id, game.version, game.to_move = seat."index", seat.opponent_id,
        game.computer_due_at IS NOT NULL, game.deadline IS NOT NULL AND game.deadline < %s, game.clock_version
    FROM games_seat seat JOIN games_game game ON game.id = seat.game_id
    WHERE seat.player_id = %s AND seat.stage = {Seat.Stage.PLAYING.value}
    ORDER BY game.deadline IS NULL, game.deadline, seat.game_id
"""
# A mailbox, which has no endpoint, hears only of turns.
_ALERT = """
    INSERT INTO notifications_delivery (outlet_id, about, subject, created_at, due_at, is_held)
    SELECT outlet.id, %s, %s, %s, %s, FALSE FROM notifications_outlet outlet
    WHERE outlet.player_id = %s AND (outlet.endpoint <> '' OR %s)
"""
_UNREAD = "SELECT COUNT(*) FROM accounts_notice notice WHERE notice.player_id = %s AND notice.read_at IS NULL"


def login_of(session_key: str) -> Login | None:
    found = rows(_SESSION, session_key, connection.ops.adapt_datetimefield_value(timezone.now()))
    session = SessionStore().decode(found[0][0]) if found else {}
    if session.get(auth.BACKEND_SESSION_KEY) not in settings.AUTHENTICATION_BACKENDS:
        return None
    player_id = int(session[auth.SESSION_KEY])
    for (password,) in rows(_PASSWORD, player_id):
        if constant_time_compare(
            session[auth.HASH_SESSION_KEY], User(password=password).get_session_auth_hash()
        ):
            return Login(player_id, password, session_key)
    return None


def is_logged_in(login: Login) -> bool:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return bool(rows(_LOGIN, login.player_id, login.password_hash, login.session_key, now))


def lock_series_of(game_id: int) -> Series | None:
    found = rows(_LOCK, game_id)
    return _series(iter(found[0])) if found else None


def seats_at(game_id: int) -> list[Seat]:
    """Returns both, the starter's first, each with its player and with the same game object."""
    seats, game = [], None
    for row in map(iter, rows(_SEATS, game_id)):
        seat = _seat(row)
        seat.player = _player(row)
        seat.game = game = game or _game(row)
        seats.append(seat)
    return seats


def log_move(move: LoggedMove) -> None:
    _moves.insert(move)


def save_game(game: Game) -> None:
    _games.update(game)


def queue_alert(player_id: int, about: str, game_id: int, wait: timedelta) -> bool:
    """Returns whether the player has any outlet for it."""
    now = timezone.now()
    times = map(connection.ops.adapt_datetimefield_value, (now, now + wait))
    return bool(written(_ALERT, about, game_id, *times, player_id, about == "turn"))


def open_games_of(player_id: int) -> list[tuple]:
    """Returns the fields of games.live.status.OpenGame for each, the nearest deadline first."""
    return rows(_OPEN_GAMES, connection.ops.adapt_datetimefield_value(timezone.now()), player_id)


def unread_count(player_id: int) -> int:
    return rows(_UNREAD, player_id)[0][0]
