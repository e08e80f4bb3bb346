"""Telling a store that is down from a fault in our own code."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)

OUTAGES = (OperationalError, InterfaceError, RedisError)
TRY_AGAIN = "The site cannot reach its storage just now. Nothing is lost: please try again in a moment."


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then what led to it."""
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__


def outage_behind(error: BaseException | None) -> BaseException | None:
    return next((cause for cause in causes(error) if isinstance(cause, OUTAGES)), None)


@contextmanager
def cache_may_be_down() -> Iterator[None]:
    """Play goes on without Redis: only limits, presence and pushes wait for it."""
    try:
        yield
    except RedisError as error:
        logger.warning("Redis is not answering: %s", error)
