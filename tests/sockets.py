"""A blocking WebSocket for tests, on websockets' asyncio client.

Its threaded client reads in one thread while it writes in another. OpenSSL does not allow that on one
connection, and over TLS a handshake now and then hangs.
"""

import asyncio
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from websockets.asyncio import client

OPEN_SECONDS = 30


class Socket:
    def __init__(self, portal, connection):
        self.portal, self.connection = portal, connection

    def send(self, message):
        self.portal.call(self.connection.send, message)

    def recv(self, timeout):
        return self.portal.call(lambda: asyncio.wait_for(self.connection.recv(), timeout))

    def close(self):
        self.portal.call(self.connection.close)


@contextmanager
def connect(url, **options):
    # With a limit on unread frames, closing would wait behind them for the server's answer.
    options = {"proxy": None, "open_timeout": OPEN_SECONDS, "max_queue": None} | options
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(client.connect(url, **options)) as connection,
    ):
        yield Socket(portal, connection)
