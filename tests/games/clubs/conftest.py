import pytest

from accounts.models import User
from tests.games.clubs.scenes import club_of


@pytest.fixture
def dee(db):
    return User.objects.create(username="Dee")


@pytest.fixture
def club(ann, bob, dee):
    """Ann organises it. The `outsider` is not in it."""
    return club_of(ann, bob, dee, cents_per_point=5)


@pytest.fixture
def committing(django_capture_on_commit_callbacks):
    """`with committing():` runs what waits for the commit, such as news."""
    return lambda: django_capture_on_commit_callbacks(execute=True)
