"""Services say no by raising these. Pages, the socket and the API each show the message as it is."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.cache import cache
from django.db import InterfaceError, OperationalError
from redis import RedisError

from accounts.limits import Rate

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, RedisError)
TRY_AGAIN = "The site cannot reach its storage just now. Nothing is lost: please try again in a moment."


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


@contextmanager
def cache_may_be_down() -> Iterator[None]:
    """Play goes on without Redis: only limits, presence and pushes wait for it."""
    try:
        yield
    except RedisError as error:
        logger.warning("Redis is not answering: %s", error)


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
