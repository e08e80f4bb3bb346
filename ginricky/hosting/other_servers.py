"""Keeps a process from starting beside others that it could not work with."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from threading import Event, Thread
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock, Timeout

if TYPE_CHECKING:  # psycopg needs libpq, which a site on SQLite may lack
    from psycopg import Connection

JOINING_LOCK = 0x67696F
RENEW_SECONDS = 5
PREFIX = "ginricky server "
ALONE = f"{PREFIX}alone"
SEVERAL = "set DATABASE_URL and REDIS_URL on each to run several"


class Unwelcome(SystemExit):
    """Ends the process with its message."""


@contextmanager
def beside_other_servers(*, alone: bool = False) -> Iterator[datetime]:
    """Several servers need PostgreSQL, Redis and one secret key. Anything else has its database to itself.

    Yields when the oldest of them, this one included, started.
    """
    if connection.vendor == "sqlite":
        with _holding_the_file():
            yield timezone.now()
    else:
        with _on_the_roll(ALONE if alone or not settings.REDIS_URL else PREFIX + settings.SITE_MARK) as since:
            yield since


@contextmanager
def _holding_the_file() -> Iterator[None]:
    database = connection.settings_dict["NAME"]
    try:
        held = FileLock(f"{database}.server.lock").acquire(blocking=False)
    except Timeout:
        raise Unwelcome(
            f"Another server is already using {database}. Its players would not see moves made here: "
            f"stop it, or {SEVERAL}."
        ) from None
    with held:
        yield


@contextmanager
def _on_the_roll(name: str) -> Iterator[datetime]:
    """The roll is PostgreSQL's list of connections, so a killed process drops off it by itself."""
    with connection.wrap_database_errors:
        line = _connect()
        try:
            with line.transaction():
                line.execute("SELECT pg_advisory_xact_lock(%s)", [JOINING_LOCK])
                _check_welcome(line, name)
                since = timezone.now() - _age_of_oldest(line, name)
                _sign(line, name)
        except BaseException:
            line.close()
            raise
    leaving = Event()
    Thread(target=_stay, args=(line, name, leaving), name="roll", daemon=True).start()
    try:
        yield since
    finally:
        leaving.set()


def _connect() -> "Connection":
    import psycopg

    return psycopg.connect(**connection.get_connection_params(), autocommit=True)


def _check_welcome(line: "Connection", name: str) -> None:
    rows = line.execute("SELECT application_name FROM pg_stat_activity WHERE datname = current_database()")
    others = {other for (other,) in rows if other and other.startswith(PREFIX)}
    if others and ALONE in (name, *others):
        raise Unwelcome(
            "Another server is already using this database. Without Redis its players would not see moves "
            f"made here: stop it, or {SEVERAL}."
        )
    if others - {name}:
        raise Unwelcome(
            "Another server on this database has a different secret key, so a login would work on only one "
            "of them. Give all the same GINRICKY_SECRET_KEY: the file secret-key in its data folder holds it."
        )


def _age_of_oldest(line: "Connection", name: str) -> timedelta:
    """Returns an age, not a time, since the database's clock may differ from ours."""
    ages = line.execute(
        "SELECT clock_timestamp() - backend_start FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name = %s",
        [name],
    )
    return max((age for (age,) in ages if age), default=timedelta())


def _sign(line: "Connection", name: str) -> None:
    # The keepalives take a machine that lost its power off the roll.
    line.execute(
        "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 2; SET tcp_keepalives_count = 5"
    )
    line.execute("SELECT set_config('application_name', %s, false)", [name])


def _stay(line: "Connection", name: str, leaving: Event) -> None:
    import psycopg

    while not leaving.wait(RENEW_SECONDS):
        with suppress(psycopg.Error):  # a restart of PostgreSQL empties the roll
            line = _connect() if line.closed else line
            _sign(line, name)
    line.close()
