"""Refuses an oversized request as it arrives. Daphne would store all of it before the site saw any."""

import asyncio
from io import BytesIO
from typing import Any

from daphne.http_protocol import WebRequest
from daphne.ws_protocol import WebSocketProtocol

from ginricky.lib import limits
from ginricky.views import error_for

# Closing on a client that is still sending would reset the connection before it read the answer.
LINGER_SECONDS = 5


class LimitedSocket(WebSocketProtocol):
    """Autobahn holds what we send to the limit too, and a catch-up of several tables is far over it."""

    maxMessagePayloadSize: int

    def sendMessage(self, *arguments: Any, **options: Any) -> None:
        if self.state != self.STATE_OPEN:  # a page that leaves says so, and is gone before the answer
            return
        limit, self.maxMessagePayloadSize = self.maxMessagePayloadSize, 0
        try:
            super().sendMessage(*arguments, **options)
        finally:
            self.maxMessagePayloadSize = limit


class LimitedRequest(WebRequest):
    received = 0
    is_refused = False

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()
        if length and length > limits.REQUEST_BYTES:
            self.requestHeaders.removeHeader(b"Expect")  # or Twisted would ask for the body
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.received > limits.REQUEST_BYTES:
            self._refuse()
        else:
            super().handleContentChunk(data)

    def requestReceived(self, command: bytes, path: bytes, version: bytes) -> None:
        if not self.is_refused:
            super().requestReceived(command, path, version)

    def _refuse(self) -> None:
        if self.is_refused:
            return
        self.is_refused = True
        response = error_for(
            self.channel._path.decode("latin-1"),
            is_htmx=self.requestHeaders.hasHeader(b"HX-Request"),
            status=413,
            title="That was too much to send",
            text=f"A request may hold at most {limits.REQUEST_BYTES // 1024} KiB. Nothing was changed.",
        )
        response["Content-Length"], response["Connection"] = len(response.content), "close"
        self.transport.write(b"HTTP/1.1 413 Content Too Large\r\n" + response.serialize())
        self.channel.dataReceived = lambda data: None
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.loseConnection)
