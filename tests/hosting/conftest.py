import os
from contextlib import ExitStack
from itertools import count

import pytest

from tests.hosting.originals import Originals
from tests.hosting.sites import Site
from tests.stores import Postgres, Redis

THIS_RUNS_DATABASE = "postgresql" if os.environ.get("TEST_DATABASE_URL") else "sqlite"


@pytest.fixture(scope="session")
def originals(tmp_path_factory):
    return Originals(tmp_path_factory.mktemp("originals"))


@pytest.fixture(scope="session")
def postgres(originals):
    with Postgres(fsync="off") as running:
        originals.postgres = running
        yield running


@pytest.fixture
def stores():
    """Stopped after the test's servers, which would otherwise log their loss."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def redis(stores):
    return stores.enter_context(Redis())


@pytest.fixture
def new_site(tmp_path, request, originals, stores):
    """Makes empty sites, by default on the kind of database that this run of the suite is about."""
    numbers = count()

    def make(database=THIS_RUNS_DATABASE, **environment):
        if database == "postgresql":
            environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        return Site(tmp_path / f"site{next(numbers)}", stack, originals, **environment)

    with ExitStack() as stack:
        yield make


@pytest.fixture
def site(new_site):
    return new_site().fill()
