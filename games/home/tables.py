"""Which games lie on the home page when it opens. static/js/room.js takes over from there."""

from games.live.status import Status
from games.models import Seat
from games.selectors import as_tables, seats_of
from games.table.tables import Table

MOST_TABLES = 6  # room.css shows only the first on a phone


def first_tables(player_id: int, status: Status, chosen: int | None = None) -> list[Table]:
    """Returns the chosen game's table and the most pressing others, or else the newest result's."""
    seats = seats_of(player_id)
    pressing = [*status.waiting, *status.late, *(game.id for game in status.games)]
    wanted = list(dict.fromkeys([chosen, *pressing] if chosen else pressing))
    # One more, in case the chosen game is not this player's.
    found = {seat.game_id: seat for seat in seats.filter(game__in=wanted[: MOST_TABLES + 1])}
    if not found:
        return as_tables(seats.filter(stage=Seat.Stage.RESULT).order_by("-game__ended_at", "-game")[:1])
    return as_tables([found[game] for game in wanted if game in found][:MOST_TABLES])
