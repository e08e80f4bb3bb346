"""Daphne, set up for this site."""

import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable
from threading import Timer
from typing import Any

from daphne import http_protocol
from daphne.server import Server
from daphne.ws_protocol import WebSocketFactory
from django.core.cache import cache
from django.urls import reverse

from ginricky.cli import one_line_errors
from ginricky.hosting import background
from ginricky.hosting.logs import route_of
from ginricky.hosting.open_files import allow_many_sockets
from ginricky.hosting.other_servers import beside_other_servers
from ginricky.hosting.pacing import PacedRequest
from ginricky.hosting.sockets import SiteSocket
from ginricky.hosting.startup import open_database
from ginricky.lib import limits
from ginricky.lib.events import announce
from ginricky.lib.outages import cache_may_be_down, unless_down
from ginricky.lib.queues import ServerStarting

logger = logging.getLogger(__name__)

BACKLOG = 4096  # after a restart every page reconnects at once
# Beside a busy thread, such as a download's, a move waits this long for the GIL after each statement.
_SWITCH_SECONDS = 0.001  # Python's own is 0.005
# At Python 3.11's own 700, thousands of sockets that open together set off a full sweep every few seconds.
_OBJECTS_BETWEEN_SWEEPS = 7000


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
        http_protocol.WebRequest, WebSocketFactory.protocol = PacedRequest, SiteSocket
        allow_many_sockets()
        sys.setswitchinterval(_SWITCH_SECONDS)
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

    async def handle_reply(self, protocol: Any, message: dict) -> None:
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            await protocol.wait_for_reader()

    def kill_all_applications(self) -> Any:
        """Daphne's first step in stopping."""
        deadline = Timer(limits.STOP_SECONDS, _stop_now)
        deadline.daemon = True
        deadline.start()
        # Daphne gives up at a connection that has no application, and would leave the rest running.
        nothing = asyncio.get_event_loop().create_future()
        nothing.set_result(None)
        for details in self.connections.values():
            details.setdefault("application_instance", nothing)
        return super().kill_all_applications()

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
    gc.set_threshold(_OBJECTS_BETWEEN_SWEEPS)


def _stop_now() -> None:
    """Python waits at its exit for every busy thread. The database undoes whatever they had not committed."""
    logger.warning("Stopped without waiting for work that still ran after %s s.", limits.STOP_SECONDS)
    os._exit(0)
