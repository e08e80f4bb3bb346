"""Sends a long answer no faster than it is read. Daphne would keep all that is unread in memory."""

import asyncio
from typing import Any

from ginricky.hosting.size_limits import LimitedRequest
from ginricky.lib import limits


class PacedRequest(LimitedRequest):
    """Its own producer, in Twisted's sense: the connection says when its buffer fills and when it drains."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._has_room = asyncio.Event()
        self._has_room.set()

    async def wait_for_reader(self) -> None:
        """Returns when more may be sent, or when the connection has been dropped."""
        try:
            async with asyncio.timeout(limits.UNREAD_SECONDS):
                await self._has_room.wait()
        except TimeoutError:
            self.transport.abortConnection()

    def handle_reply(self, message: dict) -> None:
        if message.get("more_body") and self.channel and not self.producer:
            self.registerProducer(self, streaming=True)
        super().handle_reply(message)

    def handle_exception(self, exception: BaseException) -> None:
        if self._response_started:  # too late for an error page, and half a file must not pass for a whole
            self.transport.abortConnection()
        else:
            super().handle_exception(exception)

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()

    def pauseProducing(self) -> None:
        self._has_room.clear()

    def resumeProducing(self) -> None:
        self._has_room.set()

    def stopProducing(self) -> None:
        self._has_room.set()
