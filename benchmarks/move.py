"""Server CPU for one move over the socket, beside a bare Django form post and a stock consumer."""

import asyncio
import subprocess
import sys
from functools import partial

import httpx
from websockets.asyncio.client import connect

from benchmarks import site
from benchmarks.players import connected, cpu_seconds, in_turn
from benchmarks.report import report
from tests.servers import Server, free_port

PAIRS, ROUNDS, EACH_ROUND = 20, 6, 400


async def bare_messages(consumer: str) -> None:
    socket = partial(connect, f"ws://127.0.0.1:{port}/{consumer}", additional_headers=cookie, proxy=None)
    async with socket() as mover, socket() as other:
        for _ in range(EACH_ROUND):
            await mover.send("one row")
            assert await mover.recv() == await other.recv()


async def main(server: Server, bare_pid: int) -> None:
    async with (
        connected([server], ricky) as ricky_pairs,
        connected([server], rummy) as rummy_pairs,
        httpx.AsyncClient(cookies=cookies, trust_env=False) as client,
    ):

        async def post() -> None:
            for _ in range(EACH_ROUND):
                form = {"text": "one row", "csrfmiddlewaretoken": cookies["csrftoken"]}
                (await client.post(f"http://127.0.0.1:{port}/", data=form)).raise_for_status()

        jobs = {
            "A stock consumer's message": (bare_pid, lambda: bare_messages("stock")),
            "A tuned consumer's message": (bare_pid, lambda: bare_messages("tuned")),
            "A bare form post": (bare_pid, post),
            "A Gin Ricky move": (server.process.pid, lambda: in_turn(ricky_pairs, EACH_ROUND)),
            "A Deal Rummy move": (server.process.pid, lambda: in_turn(rummy_pairs, EACH_ROUND)),
        }
        spent = dict.fromkeys(jobs, 0.0)
        for number in range(1 + ROUNDS):  # the first only warms up
            for name, (pid, job) in jobs.items():
                before = cpu_seconds(pid)
                await job()
                if number:
                    spent[name] += (cpu_seconds(pid) - before) * 1000 / (ROUNDS * EACH_ROUND)
    yardstick = spent.pop("A bare form post")
    stock, tuned = spent.pop("A stock consumer's message"), spent.pop("A tuned consumer's message")
    report("A bare form post, CPU", yardstick, "ms")
    report("A stock consumer's message, CPU", stock, "ms")
    report("One that keeps its database connection, CPU", tuned, "ms")
    for name, milliseconds in spent.items():
        report(f"{name}, CPU", milliseconds, "ms", most=5)
        report(f"{name} against the form post", milliseconds / yardstick, "×", most=1)
        report(f"{name} against the stock consumer", milliseconds / stock, "×", most=2.5)
        report(f"{name} against the one that keeps its connection", milliseconds / tuned, "×")


ricky, rummy, port = site.new_pairs(PAIRS), site.new_pairs(PAIRS, "rummy"), free_port()
session = site.session_of(site.new_player(), "django.contrib.auth.backends.ModelBackend")
cookies = {"sessionid": session, "csrftoken": "x" * 32}
cookie = {"Cookie": f"sessionid={session}"}
daphne = [sys.executable, "-m", "daphne", "--verbosity=0", f"--port={port}", "benchmarks.bare:application"]
with subprocess.Popen(daphne) as bare:
    try:
        with Server() as running:
            asyncio.run(main(running, bare.pid))
    finally:
        bare.terminate()
