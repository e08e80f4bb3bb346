"""Reading a game to change it. In plain SQL, which costs a move far less than the ORM's building it."""

from dataclasses import dataclass

from django.db import connection
from django.http import Http404

from accounts.models import User
from games import rules
from games.models import Game, Seat
from ledger.models import Series

_SERIES = "SELECT * FROM ledger_series WHERE id = (SELECT series_id FROM games_game WHERE id = %s)"
if connection.features.has_select_for_update:  # on SQLite a transaction holds the one write lock
    _SERIES += " FOR NO KEY UPDATE"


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
    for series in Series.objects.raw(_SERIES, [game_id]):
        return read_game(series, game_id)
    raise Http404


def read_game(series: Series, game_id: int) -> LockedGame:
    """Only after the lock: a query that waited for it could return the game as it was before."""
    (game,) = Game.objects.raw("SELECT * FROM games_game WHERE id = %s", [game_id])
    seats = list(Seat.objects.raw('SELECT * FROM games_seat WHERE game_id = %s ORDER BY "index"', [game_id]))
    ids = [series.challenger_id, series.opponent_id]
    players = {
        player.pk: player
        for player in User.objects.raw("SELECT * FROM accounts_user WHERE id IN (%s, %s)", ids)
    }
    for seat in seats:
        seat.game, seat.player = game, players[seat.player_id]
    series.challenger, series.opponent = players.pop(series.challenger_id), players.popitem()[1]
    return LockedGame(series, game, seats, game.load_state())
