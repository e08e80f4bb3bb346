"""Server CPU for the home page, with one game and with 50, beside a bare Django form post."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from unittest.mock import patch

import httpx
from django.core.handlers.wsgi import WSGIHandler
from django.test import RequestFactory

from benchmarks import site
from benchmarks.players import cpu_seconds
from benchmarks.report import report
from ginricky.lib import prepared
from ginricky.templatetags.site import _Once
from tests.servers import Server, free_port
from tests.support import start_series

ROUNDS, EACH_ROUND, FRIENDS = 10, 60, 5
POST = "A bare form post"
ONE, TEN, FIFTY = (f"The home page with {games}" for games in ("one game", "10 games", "50 games"))
CSRF = "x" * 32
WITHOUT = {
    "as on the site": nullcontext,
    "with every query compiled anew": lambda: patch.object(
        prepared, "_compiled", prepared._compiled.__wrapped__
    ),
    "with no part remembered": lambda: patch.object(
        _Once, "render", lambda node, context: node.nodelist.render(context)
    ),
}


def with_games(friends: int, games_each: int) -> str:
    """The session of a player with this many games for money against each friend."""
    player = site.new_player()
    for _ in range(friends):
        start_series(player, site.new_player(), concurrent_games=games_each, cents_per_point=5)
    return site.session_of(player)


def headers_of(session: str) -> dict[str, str]:
    return {"Cookie": f"sessionid={session}; csrftoken={CSRF}", "Accept-Encoding": "gzip"}


def in_rounds(jobs: dict[str, Callable[[], float]]) -> dict[str, float]:
    """Each job makes a round of requests and returns their CPU seconds. Reports the milliseconds for one."""
    rounds = [{name: job() for name, job in jobs.items()} for _ in range(1 + ROUNDS)][1:]  # one warms up
    spent = {name: 1000 * sum(each[name] for each in rounds) / (ROUNDS * EACH_ROUND) for name in jobs}
    for name, milliseconds in spent.items():
        report(f"{name}, CPU", milliseconds, "ms")
    return spent


def over_http(pid: int, method: str, url: str, session: str, form: dict[str, str] | None = None) -> float:
    before = cpu_seconds(pid)
    for _ in range(EACH_ROUND):
        http.request(method, url, headers=headers_of(session), data=form).raise_for_status()
    return cpu_seconds(pid) - before


def in_this_process(change: Callable[[], AbstractContextManager]) -> float:
    with change():
        before = time.process_time()
        for _ in range(EACH_ROUND):
            response = django.get_response(RequestFactory().get("/", headers=own_headers))
            assert response.status_code == 200
        return time.process_time() - before


poster = site.session_of(site.new_player(), "django.contrib.auth.backends.ModelBackend")
players = {ONE: with_games(1, 1), TEN: with_games(FRIENDS, 2), FIFTY: with_games(FRIENDS, 10)}
port, row = free_port(), {"text": "one row", "csrfmiddlewaretoken": CSRF}
daphne = [sys.executable, "-m", "daphne", "--verbosity=0", f"--port={port}", "benchmarks.bare:application"]
with subprocess.Popen(daphne) as bare:
    try:
        with Server() as server, httpx.Client(trust_env=False) as http:
            get = partial(over_http, server.process.pid, "GET", server.url)
            post = partial(over_http, bare.pid, "POST", f"http://127.0.0.1:{port}/", poster, row)
            cpu = in_rounds({POST: post} | {name: partial(get, session) for name, session in players.items()})
    finally:
        bare.terminate()
report("One game against the form post", cpu[ONE] / cpu[POST], "×", most=1.5)
report("50 games against one", cpu[FIFTY] / cpu[ONE], "×", most=1.3)
report("50 games against 10, which draw as many tables and rows", cpu[FIFTY] / cpu[TEN], "×")

django, own_headers = WSGIHandler(), headers_of(players[ONE]) | {"Host": "localhost"}
in_rounds({f"One game, no server, {name}": partial(in_this_process, each) for name, each in WITHOUT.items()})
