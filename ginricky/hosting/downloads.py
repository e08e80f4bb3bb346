"""The downloads that this process has in flight. Each holds a batch of rows in memory until it ends."""

from threading import Lock

from django.http import HttpRequest

from ginricky.lib import limits
from ginricky.lib.refusals import Code, Refused

_players: dict[HttpRequest, int | None] = {}
_lock = Lock()


class _TooMany(Refused):
    status = 429
    code = Code.LIMIT_REACHED


def admit(request: HttpRequest) -> None:
    """Gives the request a place until `release`, or refuses."""
    player_id = request.user.pk
    with _lock:
        if list(_players.values()).count(player_id) >= limits.DOWNLOADS_PER_PLAYER:
            raise _TooMany(
                f"The limit is {limits.DOWNLOADS_PER_PLAYER} downloads at a time for each player. "
                "Try again when one of yours has finished."
            )
        if len(_players) >= limits.DOWNLOADS_IN_FLIGHT:
            raise _TooMany(
                f"The site is sending {limits.DOWNLOADS_IN_FLIGHT} downloads, which is its limit. "
                "Try again in a minute."
            )
        _players[request] = player_id


def release(request: HttpRequest) -> None:
    with _lock:
        _players.pop(request, None)
