"""Moves a second on PostgreSQL and Redis, with one process and with two, and where the processor goes."""

import asyncio
import os
import time

import psutil

from benchmarks.players import Pair, connected, cpu_seconds
from benchmarks.report import report
from tests.servers import Server
from tests.stores import Postgres, Redis

PAIRS, SECONDS = 24, 20


async def flat_out(pair: Pair, seconds: float) -> int:
    moves, end = 0, time.perf_counter() + seconds
    while time.perf_counter() < end:
        await pair.move()
        moves += 1
    return moves


async def measure(servers: list[Server], sessions: list[tuple[str, str]]) -> float:
    async with connected(servers, sessions) as pairs:
        await asyncio.gather(*(flat_out(pair, 3) for pair in pairs))
        parts = {
            "servers": [server.process.pid for server in servers],
            "PostgreSQL": [child.pid for child in psutil.Process(postgres.process.pid).children()],
            "Redis": [redis.process.pid],
            "simulated players": [os.getpid()],
        }
        before = {name: sum(map(cpu_seconds, pids)) for name, pids in parts.items()}
        moves = sum(await asyncio.gather(*(flat_out(pair, SECONDS) for pair in pairs)))
        report(f"Moves a second, {len(servers)} process(es)", moves / SECONDS)
        for name, pids in parts.items():
            spent = sum(map(cpu_seconds, pids)) - before[name]
            report(
                f"  CPU a move, {name} ({spent / SECONDS:.2f} of {os.cpu_count()} cores)",
                1000 * spent / moves,
                "ms",
            )
    return moves / SECONDS


with Postgres(autovacuum="off") as postgres, Redis() as redis:
    os.environ["BENCH_DATABASE_URL"] = postgres.url
    from benchmarks import site

    with Server(REDIS_URL=redis.url) as first:
        one = asyncio.run(measure([first], site.new_pairs(PAIRS)))
        with Server(REDIS_URL=redis.url) as second:
            two = asyncio.run(measure([first, second], site.new_pairs(PAIRS)))
report("Two processes against one", two / one, "×")
