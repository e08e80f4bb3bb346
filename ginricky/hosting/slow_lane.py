"""Keeps a kind of request to a small share of the process, however many of them come."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

_Application = Callable[[dict, Any, Any], Awaitable[None]]

_REST_FOR_EACH_SECOND = 5
_LONGEST_REST_SECONDS = 0.25  # a request that took longer was waiting, not working


def with_slow_lane(application: _Application, prefixes: tuple[str, ...]) -> _Application:
    """Returns the application, with posts under these prefixes served one at a time, and a rest after each.

    A rate limit is not enough: even to refuse a request takes about as long as a move does.
    """
    lane = asyncio.Lock()
    rests_until = 0.0

    async def serve(scope: dict, receive: Any, send: Any) -> None:
        nonlocal rests_until
        if scope["method"] != "POST" or not scope["path"].startswith(prefixes):
            await application(scope, receive, send)
            return
        async with lane:
            await asyncio.sleep(rests_until - time.monotonic())
            started = time.monotonic()
            await application(scope, receive, send)
            ended = time.monotonic()
            rests_until = ended + min(_REST_FOR_EACH_SECOND * (ended - started), _LONGEST_REST_SECONDS)

    return serve
