"""Reading a game in order to change it."""

from dataclasses import dataclass

from django.db import connection
from django.http import Http404

from accounts.models import User
from games import rules
from games.models import Game, Seat
from games.plain_sql import Reader, rows
from ledger.models import Series

_series, _seat, _player, _game = Reader(Series), Reader(Seat), Reader(User), Reader(Game)
# On SQLite a transaction already holds the one write lock.
_LOCK = f"""
    SELECT {_series.columns} FROM ledger_series WHERE id = (SELECT series_id FROM games_game WHERE id = %s)
    {"FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""}
"""
_SEATS = f"""
    SELECT {_seat.columns}, {_player.columns}, {_game.columns} FROM games_seat
    JOIN accounts_user ON accounts_user.id = player_id JOIN games_game ON games_game.id = game_id
    WHERE game_id = %s ORDER BY "index"
"""


@dataclass
class LockedGame:
    """A game and its two seats, read while holding the lock on its series."""

    series: Series
    game: Game
    seats: list[Seat]
    state: rules.State

    def seat_of(self, player_id: int) -> Seat:
        for seat in self.seats:
            if seat.player_id == player_id:
                return seat
        raise Http404


def lock_game(game_id: int) -> LockedGame:
    """Takes the same lock as `ledger.series.lock`."""
    if not (found := rows(_LOCK, game_id)):
        raise Http404
    return read_game(_series(iter(found[0])), game_id)


def read_game(series: Series, game_id: int) -> LockedGame:
    """A second query, after the lock: one joined query could return the game as it was before waiting."""
    both = [iter(row) for row in rows(_SEATS, game_id)]
    seats, players, game = [*map(_seat, both)], [*map(_player, both)], _game(both[0])
    for seat, player in zip(seats, players, strict=True):
        seat.game, seat.player = game, player
    series.challenger, series.opponent = sorted(players, key=lambda player: player.pk != series.challenger_id)
    return LockedGame(series, game, seats, game.load_state())
