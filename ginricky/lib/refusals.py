"""Services say no by raising these. Pages, the socket and the API each show the message as it is."""

import time

from django.core.cache import cache

from ginricky.lib.limits import Rate
from ginricky.lib.outages import cache_may_be_down


class Refused(Exception):
    status = 422


class Conflict(Refused):
    """Already done, or overtaken by something else."""

    status = 409


class TooFast(Refused):
    status = 429

    def __init__(self, rate: Rate, retry_after: int) -> None:
        super().__init__(
            f"Too fast: the limit is {rate.most:,} {rate.what} in {rate.seconds:,} seconds. "
            f"Try again in {retry_after:,} s."
        )
        self.retry_after = retry_after


def throttle(rate: Rate, player_id: int) -> None:
    window, elapsed = divmod(int(time.time()), rate.seconds)
    key = f"rate:{rate.what.replace(' ', '-')}:{player_id}:{window}"
    with cache_may_be_down():
        try:
            used = cache.incr(key)
        except ValueError:
            used = 1 if cache.add(key, 1, rate.seconds + 1) else cache.incr(key)
        if used > rate.most:
            raise TooFast(rate, rate.seconds - elapsed)
