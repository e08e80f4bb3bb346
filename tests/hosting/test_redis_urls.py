"""`REDIS_URL` as hosting platforms write it, against a Redis that wants a password and TLS."""

import pytest

from ginricky.hosting import environment
from tests.hosting.certificates import self_signed
from tests.hosting.sites import ask, hear
from tests.servers import free_port
from tests.stores import Redis

pytestmark = pytest.mark.names_its_database
PASSWORD = "hunter2,and;more"


class GuardedRedis(Redis):
    def __init__(self):
        super().__init__()
        self.tls_port = free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}/0"

    def prepare(self):
        certificate, key = self_signed(self.folder)
        tls = ["--tls-port", str(self.tls_port), "--tls-cert-file", certificate, "--tls-key-file", key]
        return [*super().prepare(), *tls, "--tls-auth-clients", "no", "--requirepass", PASSWORD]


def test_a_comma_in_the_password_and_cert_none_reach_the_cache_and_the_sockets(new_site, stores):
    redis = stores.enter_context(GuardedRedis())
    url = f"rediss://:{PASSWORD}@127.0.0.1:{redis.tls_port}/0?ssl_cert_reqs=CERT_NONE"
    site = new_site("sqlite", REDIS_URL=url).fill()
    server = site.serve()
    mover, other = (site.player(seat, server).socket() for seat in (0, 1))
    ask(other, type="sync")
    ask(mover, type="move", game=site.game, version=0, move="stock")
    assert hear(other, 'data-version="1"')
    assert "Redis" not in server.log


def test_a_wrong_password_is_logged_without_any_of_it(new_site, stores):
    redis = stores.enter_context(GuardedRedis())
    log = new_site("sqlite").serve(REDIS_URL=redis.url.replace("more", "less")).log
    assert "AuthenticationError" in log
    assert "hunter2" not in log


@pytest.mark.parametrize(
    ("typed", "used"),
    [
        ("rediss://a.example?ssl_cert_reqs=CERT_REQUIRED", "rediss://a.example?ssl_cert_reqs=required"),
        ("rediss://a.example?db=1&ssl_cert_reqs=None", "rediss://a.example?db=1&ssl_cert_reqs=none"),
        ("unix:///run/redis.sock?password=a,b", "unix:///run/redis.sock?password=a%2Cb"),
        ("redis://:a@b%2Cc@a.example/0", None),
        ("redis://a.example/0,redis://:b@replica.example/0", None),
    ],
)
def test_the_url_that_the_clients_are_given(monkeypatch, typed, used):
    monkeypatch.setenv("REDIS_URL", typed)
    assert environment.redis_url() == (used or typed)
