import pytest
from django.core.cache import cache
from django.db.backends.base.operations import BaseDatabaseOperations
from django.test import Client
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.servers import Server, shared_database_url
from tests.support import drop_guards, make_player, make_reviewer

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _flush_past_the_guards():
    flush = BaseDatabaseOperations.execute_sql_flush

    def unguarded(operations, statements):
        drop_guards()
        flush(operations, statements)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", unguarded)
        yield


@pytest.fixture(autouse=True)
def _fresh_limits():
    cache.clear()


@pytest.fixture
def ann(db):
    return make_player("Ann")


@pytest.fixture
def bob(db):
    return make_player("Bob")


@pytest.fixture
def outsider(db):
    return make_player("Cy")


@pytest.fixture
def reviewer(db):
    return make_reviewer("Rey")


@pytest.fixture
def client_of():
    def logged_in(player):
        client = Client()
        client.force_login(player)
        return client

    return logged_in


@pytest.fixture
def server(transactional_db):
    """A real server on the test database, so that a test can set a scene with the services."""
    with Server(DATABASE_URL=shared_database_url()) as running:
        yield running
        assert "Traceback" not in running.log, running.log
