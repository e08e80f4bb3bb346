"""Database work for sockets and background loops, kept off the event loop."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import Error, connection

T = TypeVar("T")

# SQLite takes one writer at a time, and a second thread would only sleep on its lock.
_THREADS = ThreadPoolExecutor(1 if connection.vendor == "sqlite" else 4, "socket")


async def in_worker(work: Callable[..., T], *arguments: Any) -> T:
    return await asyncio.get_running_loop().run_in_executor(_THREADS, with_connection, work, *arguments)


def with_connection(work: Callable[..., T], *arguments: Any) -> T:
    """Does for a long-lived thread what the end of a request does for its own."""
    try:
        return work(*arguments)
    except Error:
        connection.close()
        raise
    finally:
        # PostgreSQL's goes back to the pool. SQLite's is kept: opening one costs as much as a move.
        if connection.vendor != "sqlite":
            connection.close()
