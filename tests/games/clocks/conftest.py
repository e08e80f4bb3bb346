from datetime import UTC, datetime, timedelta

import pytest

from tests.games.api.conftest import anns, bobs, outsiders, turns  # noqa: F401


class Clock:
    """The site's time, which stands still until a test moves it."""

    now = datetime(2030, 6, 1, 12, tzinfo=UTC)

    def run(self, **time):
        self.now += timedelta(**time)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    # Under django.utils.timezone.now, which models hold on to as their default.
    stand_in = type("datetime", (), {"now": staticmethod(lambda tz=None: clock.now)})
    monkeypatch.setattr("django.utils.timezone.datetime", stand_in)
    return clock
