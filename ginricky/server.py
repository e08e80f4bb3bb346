"""Daphne, set up for this site."""

import asyncio
from collections.abc import Callable
from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server

from accounts import limits
from ginricky import asgi, background


class SiteServer(Server):
    def __init__(self, host: str, port: int, on_listening: Callable[[], None]) -> None:
        super().__init__(
            asgi.application,
            endpoints=build_endpoint_description_strings(host=host, port=port),
            websocket_max_message_size=limits.FRAME_BYTES,
            websocket_max_frame_size=limits.FRAME_BYTES,
        )
        self.on_listening = on_listening
        self.failure = ""

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self.on_listening()

    def listen_error(self, failure: Any) -> None:
        self.failure = failure.getErrorMessage()
        self.stop()

    def run(self) -> None:
        self.ready_callable = lambda: asyncio.get_event_loop().call_soon(background.start)
        super().run()
        if self.failure:
            raise SystemExit(self.failure)
