"""Catching a page up. The socket's heartbeat and the polling fallback both come here."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.models import Seat
from games.plain_sql import rows
from games.selectors import as_tables, seats_of
from ginricky.lib import live

# Plain SQL, because every open page asks every few seconds.
_OPEN_GAMES = f"""
    SELECT game_id, version, to_move = seat."index", opponent_id
    FROM games_seat seat JOIN games_game game ON game.id = game_id
    WHERE player_id = %s AND stage = {Seat.Stage.PLAYING.value} ORDER BY game_id
"""
_UNREAD = "SELECT COUNT(*) FROM accounts_notice WHERE player_id = %s AND read_at IS NULL"


class OpenGame(NamedTuple):
    id: int
    version: int
    your_turn: bool
    opponent_id: int


@dataclass(frozen=True)
class Status:
    games: list[OpenGame]
    unread: int
    online: list[int]
    news: str

    @property
    def waiting(self) -> list[int]:
        return [game.id for game in self.games if game.your_turn]

    @property
    def html(self) -> SafeString:
        return format_html(
            '<div id="status" hidden data-now="{}" data-news="{}" data-unread="{}" data-waiting="{}" '
            'data-online="{}"></div>',
            round(time.time() * 1000),
            self.news,
            self.unread,
            " ".join(map(str, self.waiting)),
            " ".join(map(str, self.online)),
        )


def status_of(player_id: int) -> Status:
    news = live.news_stamp(player_id)  # first, so that news during the reads below is not missed
    games = [OpenGame(*row) for row in rows(_OPEN_GAMES, player_id)]
    [(unread,)] = rows(_UNREAD, player_id)
    return Status(games, unread, live.online_among({game.opponent_id for game in games}), news)


def catch_up(player_id: int, shown: dict[int, int], *, wants_all: bool) -> str:
    """The player's status, after each table that is newer than the version that the page shows."""
    live.mark_online(player_id)
    status = status_of(player_id)
    current = {game.id: game.version for game in status.games}
    stale = [
        game for game in shown.keys() | (current if wants_all else ()) if shown.get(game) != current.get(game)
    ]
    tables = as_tables(seats_of(player_id).filter(game__in=stale).order_by("game")) if stale else []
    return "".join([*(table.html for table in tables), status.html])


def context(request: HttpRequest) -> dict[str, object]:
    return {"live": SimpleLazyObject(lambda: status_of(request.user.pk) if request.user.pk else None)}
