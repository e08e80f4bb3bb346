import pytest

from ginricky.hosting.open_files import allow_many_sockets
from ginricky.lib.limits import OPEN_FILES

resource = pytest.importorskip("resource")
UNLIMITED = resource.RLIM_INFINITY


@pytest.mark.parametrize(
    ("allowed", "most", "really_most", "given"),
    [
        (1024, 20_000, 20_000, [20_000]),
        (1024, 2**30, 2**30, [OPEN_FILES]),
        (256, UNLIMITED, 2**30, [OPEN_FILES]),
        (256, UNLIMITED, 10_240, [8192]),
        (256, UNLIMITED, 0, []),
        (2 * OPEN_FILES, UNLIMITED, 2**30, []),
        (UNLIMITED, UNLIMITED, 2**30, []),
    ],
)
def test_it_asks_for_a_number_and_never_for_fewer(monkeypatch, allowed, most, really_most, given):
    granted = []

    def setrlimit(kind, pair):
        if pair[0] == UNLIMITED or pair[0] > really_most:
            raise ValueError("current limit exceeds maximum limit")
        granted.append(pair)

    monkeypatch.setattr(resource, "getrlimit", lambda kind: (allowed, most))
    monkeypatch.setattr(resource, "setrlimit", setrlimit)
    allow_many_sockets()
    assert granted == [(number, most) for number in given]
