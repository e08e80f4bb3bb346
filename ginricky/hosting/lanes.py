"""Lasting threads for requests. Each kind of work has its own, so a rush of one kind holds up no other."""

import asyncio
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from contextvars import copy_context
from typing import Any, TypeVar

from django.core.cache import caches
from django.db import DEFAULT_DB_ALIAS, connections

T = TypeVar("T")


class Lane:
    """A thread keeps its connections to SQLite and Redis from one job to the next, and nothing else."""

    def __init__(self, name: str, threads: int) -> None:
        self._threads = ThreadPoolExecutor(threads, name, initializer=caches.all)
        self._places = asyncio.Semaphore(threads)

    @asynccontextmanager
    async def place(self, *, unless: asyncio.Future) -> AsyncIterator[None]:
        """Waits until a thread is free. The waiting task is cancelled if `unless` comes first.

        Jobs wait on the event loop, not in the threads' own queue. So the threads rest whenever the loop is
        behind, and leave it the GIL that it needs for sockets and new connections.
        """
        task = asyncio.current_task()
        assert task
        unless.add_done_callback(give_up := lambda _: task.cancel())
        async with self._places:
            unless.remove_done_callback(give_up)
            yield

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        return self._threads.submit(_leaving_no_trace, work, *arguments)


def _leaving_no_trace(work: Callable[..., T], *arguments: Any) -> T:
    try:
        # Django keeps the active time zone, and the like, in context variables.
        return copy_context().run(work, *arguments)
    finally:
        _tidy_connection()


def _tidy_connection() -> None:
    database = connections[DEFAULT_DB_ALIAS]
    if database.connection is None:
        return
    is_sqlite = database.vendor == "sqlite"
    if database.in_atomic_block or database.errors_occurred or not database.autocommit:
        del connections[DEFAULT_DB_ALIAS]  # closed inside a transaction, Django's wrapper never opens again
        database.close()
    elif not is_sqlite or database.connection.in_transaction:
        database.close()  # PostgreSQL's goes back to the pool
