"""Daphne, set up for this site."""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from daphne import http_protocol
from daphne.server import Server
from daphne.ws_protocol import WebSocketFactory
from django.core.cache import cache
from django.urls import reverse

from ginricky.cli import one_line_errors
from ginricky.hosting import background
from ginricky.hosting.logs import route_of
from ginricky.hosting.other_servers import beside_other_servers
from ginricky.hosting.size_limits import LimitedRequest, LimitedSocket
from ginricky.hosting.startup import open_database
from ginricky.lib import limits
from ginricky.lib.events import announce
from ginricky.lib.outages import cache_may_be_down, unless_down
from ginricky.lib.queues import ServerStarting

BACKLOG = 1024  # after a restart every page reconnects at once


class SiteServer(Server):
    """Takes daphne's own options, so that the `daphne` command can run it too."""

    failure = ""

    def __init__(self, *, on_listening: Callable[[], None] = lambda: None, **options: Any) -> None:
        super().__init__(**options)
        self.on_listening = on_listening
        self.websocket_max_message_size = self.websocket_max_frame_size = limits.FRAME_BYTES
        self.ready_callable = lambda: asyncio.get_event_loop().call_soon(background.start)
        self.endpoints: list[str] = [
            f"{endpoint}:backlog={BACKLOG}" if endpoint.startswith("tcp:") else endpoint
            for endpoint in self.endpoints
        ]

    def run(self) -> None:
        # Daphne has no option for either.
        http_protocol.WebRequest, WebSocketFactory.protocol = LimitedRequest, LimitedSocket
        _allow_many_sockets()
        with one_line_errors(), beside_other_servers() as running_since:
            open_database()
            with cache_may_be_down():  # so that a wrong REDIS_URL shows in the log at once
                cache.get("ready")
            _warm_up()
            with unless_down():
                announce(ServerStarting(running_since))
            super().run()
        if self.failure:
            raise SystemExit(self.failure)

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self.on_listening()

    def listen_error(self, failure: Any) -> None:
        self.failure = f"{failure.getErrorMessage()} Choose another address or port."
        self.stop()

    def log_action(self, protocol: str, action: str, details: dict) -> None:
        if self.action_logger:
            path = details["path"].partition("?")[0]
            self.action_logger(
                protocol, action, details | {"path": path if path == "/ws/" else route_of(path)}
            )


def _warm_up() -> None:
    """Import every view now, then keep the collector off all that is loaded: a full sweep stalls moves."""
    reverse("home")
    gc.collect()
    gc.freeze()


def _allow_many_sockets() -> None:
    """The usual allowance of 1,024 open files would cap the players online."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
