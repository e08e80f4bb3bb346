"""The throwaway site, and the faults that it is put through."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple, Self

import pytest

from ginricky.hosting import throwaway
from ginricky.hosting.startup import open_database
from tests.servers import PROJECT, Server
from tests.stores import Postgres, Redis


class Account(NamedTuple):
    id: int
    name: str
    token: str
    session: str


class Site:
    def __init__(self, *, cluster: bool, forgets: bool) -> None:
        self.cluster, self.forgets = cluster, forgets
        self.faults: Counter[str] = Counter()
        self.stores: dict[str, Postgres | Redis] = {}

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ginricky-soak-")))
            throwaway.use_only(self.folder)
            os.environ |= {
                "DJANGO_SETTINGS_MODULE": "ginricky.settings",
                "GINRICKY_COMPUTER_PAUSE": "0.05",
            }
            if self.cluster:
                self._start_stores(stack)
            open_database()
            self.servers = [stack.enter_context(Server()) for _ in range(2 if self.cluster else 1)]
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def _start_stores(self, stack: ExitStack) -> None:
        try:
            postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        except (pytest.skip.Exception, pytest.fail.Exception) as missing:
            sys.exit(str(missing))
        # On SIGQUIT PostgreSQL stops at once, and has to recover from its log as after a crash.
        postgres.stop_signal, redis.stop_signal = signal.SIGQUIT, signal.SIGKILL
        self.stores = {"PostgreSQL": postgres, "Redis": redis}
        os.environ |= {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}

    def new_account(self, name: str) -> Account:
        from django.db import connection
        from django.test import Client

        from accounts import tokens
        from accounts.models import User

        player, browser = User.objects.named_or_new(name), Client()
        browser.force_login(player)
        token = tokens.issue(player=player, label="soak")
        connection.close()
        return Account(player.pk, name, token, browser.cookies["sessionid"].value)

    def kill(self, servers: list[Server]) -> None:
        for server in servers:
            server.kill()
        self.faults["servers killed"] += len(servers)
        if self.forgets:
            self._go_back_in_time()
        for server in [server.launch() for server in servers]:
            server.wait_until_ready()

    def crash(self, name: str) -> None:
        self.stores[name].stop()
        self.faults[f"{name} crashes"] += 1

    def _go_back_in_time(self) -> None:
        """What a disk that lies about syncing would do. The result is consistent, so the audit passes."""
        files = [self.folder / "ginricky.sqlite3", self.folder / "earlier.sqlite3"]
        source, target = files if self.faults["servers killed"] % 2 else files[::-1]
        with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
            one.backup(other)

    def problems(self) -> Iterator[str]:
        command = [sys.executable, "-m", "ginricky", "audit"]
        if (audit := subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)).returncode:
            yield f"The audit failed:\n{audit.stderr}"
        for server in self.servers:
            if found := re.findall(r".*\nTraceback.*\n(?: .*\n)+.*", server.log):
                yield f"A server logged {len(found)} tracebacks. The first:\n{found[0]}"
