"""Reading a game in order to change it."""

from dataclasses import dataclass

from django.http import Http404

from games import plain_sql, rules
from games.models import Game, Seat
from ledger.models import Series


@dataclass(eq=False)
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
    """Takes the same lock as `ledger.course.lock`."""
    if not (series := plain_sql.lock_series_of(game_id)) or series.real_cards:
        raise Http404
    return read_game(series, game_id)


def read_game(series: Series, game_id: int) -> LockedGame:
    """A second query, after the lock: one joined query could return the game as it was before waiting."""
    seats = plain_sql.seats_at(game_id)
    for seat in seats:
        if seat.player_id == series.challenger_id:
            series.challenger = seat.player
        else:
            series.opponent = seat.player
    game = seats[0].game
    return LockedGame(series, game, seats, game.load_state())
