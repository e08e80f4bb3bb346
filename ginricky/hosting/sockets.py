"""Daphne's end of a socket: compressed, closed with a reason, and with a limit on what it holds."""

from typing import Any

from ginricky.hosting import deflate
from ginricky.hosting.size_limits import LimitedSocket
from ginricky.lib import limits

_TOO_LARGE, _TOO_MANY = 4413, 4429


class SiteSocket(LimitedSocket):
    # Autobahn takes these before its factory's.
    failByDrop = False
    openHandshakeTimeout = 0  # daphne's own, which is longer, lets a restart's crowd wait its turn
    perMessageCompressionAccept = staticmethod(deflate.accept_deflate)

    _perMessageCompress: Any
    unread: int | None = None  # bytes sent since the reader fell behind

    def onOpen(self) -> None:
        super().onOpen()
        if self._perMessageCompress:
            self._perMessageCompress = deflate.PrimedDeflate(self._perMessageCompress)
        self.unanswered: list[int] = []
        self.transport.unregisterProducer()  # the HTTP request that it began as
        self.transport.registerProducer(self, True)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        """Daphne would queue whatever comes faster than it is answered."""
        if self.state != self.STATE_OPEN:
            return
        sizes = self.unanswered
        del sizes[: len(sizes) - self.application_queue.qsize()]
        sizes.append(len(payload))
        if len(sizes) > limits.FRAMES.most or sum(sizes) > limits.UNREAD_BYTES:
            most = f"{limits.FRAMES.most} messages or {limits.UNREAD_BYTES} bytes"
            self.sendClose(_TOO_MANY, f"The limit is {most} that wait for an answer.")
        else:
            super().onMessage(payload, isBinary)

    def serverSend(self, content: Any, binary: bool = False) -> None:
        payload = content if binary else content.encode()
        self.sendMessage(payload, binary, doNotCompress=len(payload) < deflate.SHORTEST_BYTES)

    def sendData(self, data: bytes, *arguments: Any, **options: Any) -> None:
        if self.unread is not None:
            if self.unread > limits.UNREAD_BYTES:
                self.dropConnection(abort=True)  # a reason would wait behind all that is unread
                return
            self.unread += len(data)
        super().sendData(data, *arguments, **options)

    def handle_reply(self, message: dict) -> None:
        if (
            message.get("type") == "websocket.close"
            and message.get("reason")
            and self.state == self.STATE_OPEN
        ):
            self.sendClose(message["code"], message["reason"])
        else:
            super().handle_reply(message)

    def _max_message_size_exceeded(self, *details: Any) -> None:
        self._fail_connection(_TOO_LARGE, f"The limit is {limits.FRAME_BYTES} bytes a message.")

    # Twisted calls these as its buffer fills and empties.

    def pauseProducing(self) -> None:
        self.unread = self.unread or 0

    def resumeProducing(self) -> None:
        self.unread = None

    def stopProducing(self) -> None:
        pass
