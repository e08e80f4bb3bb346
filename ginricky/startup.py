"""Gets the database ready for a command or a server."""

from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from filelock import FileLock, Timeout

MIGRATION_LOCK = 0x67696E  # any number, as long as every process uses the same


def open_database() -> None:
    """Set Django up and migrate. Processes that start together wait for the first."""
    django.setup()
    with _migration_lock():
        call_command("migrate", interactive=False, verbosity=0)
    connection.close()


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


@contextmanager
def sole_server() -> Iterator[None]:
    """Without Redis, live updates and rate limits stay inside one process, so allow only one."""
    if settings.REDIS_URL:
        yield
        return
    lock = FileLock(settings.DATA_DIR / "server.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise SystemExit(
            f"Another server is already using {settings.DATA_DIR}. Its players would not see moves made "
            "here: stop it, or set DATABASE_URL and REDIS_URL to run several."
        ) from None
    try:
        yield
    finally:
        lock.release()
