"""A lasting thread carries nothing from one request to the next but a sound connection."""

from contextlib import suppress

import pytest
from django.core.cache import caches
from django.db import Error, connection, connections, transaction
from django.utils import timezone

from accounts.models import User
from ginricky.hosting.lanes import Lane


@pytest.fixture
def run(transactional_db):
    lane = Lane("test", 1)
    yield lambda work: lane.submit(work).result()
    lane.submit(connections.close_all).result()


def own_connection():
    connection.ensure_connection()
    return connection.connection


def test_a_time_zone_is_forgotten_and_the_cache_is_kept(run):
    cache = run(lambda: timezone.activate("Asia/Tokyo") or caches["default"])
    assert run(timezone.get_current_timezone_name) == "UTC"
    assert run(lambda: caches["default"]) is cache


def test_a_connection_is_kept_only_on_sqlite(run):
    used = run(own_connection)
    assert run(lambda: connection.connection) is (used if connection.vendor == "sqlite" else None)


@pytest.mark.parametrize(
    "begin",
    [
        lambda: transaction.atomic().__enter__(),
        lambda: transaction.set_autocommit(False, None) or connection.cursor().execute("BEGIN"),
        lambda: connection.cursor().execute("BEGIN"),
    ],
    ids=["atomic", "no autocommit", "by hand"],
)
def test_a_transaction_left_open_is_undone(run, begin):
    run(lambda: (begin(), User.objects.create(username="Ann")))
    run(lambda: User.objects.create(username="Bob"))
    assert [player.username for player in User.objects.filter(username__in=["Ann", "Bob"])] == ["Bob"]


def test_a_connection_that_failed_is_not_used_again(run):
    def fail():
        with suppress(Error):
            connection.cursor().execute("SELECT * FROM no_such_table")

    run(fail)
    assert run(lambda: (connection.connection, connection.errors_occurred)) == (None, False)
