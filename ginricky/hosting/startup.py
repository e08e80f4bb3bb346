"""Gets the database ready for a command or a server."""

from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command
from django.db import connection
from filelock import FileLock

MIGRATION_LOCK = 0x67696E  # any number, as long as every process uses the same


def open_database() -> None:
    """Set Django up and migrate. Processes that start together wait for the first."""
    django.setup()
    with migration_lock():
        call_command("migrate", interactive=False, verbosity=0)
    connection.close()


@contextmanager
def migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(f"{connection.settings_dict['NAME']}.migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
