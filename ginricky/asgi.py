import asyncio
import os
import sys
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

from ginricky.cli import one_line_errors

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ginricky.settings")
with one_line_errors():
    django_application = get_asgi_application()

from games.live.consumer import PlayerConsumer
from ginricky.hosting import background
from ginricky.hosting.slow_lane import with_slow_lane
from ginricky.hosting.static_files import with_static_files

# More threads than this only fight over the GIL and SQLite's write lock.
REQUESTS_IN_FLIGHT = 4
_places = asyncio.Semaphore(REQUESTS_IN_FLIGHT)


async def _in_turn(scope: dict, receive: Any, send: Any) -> None:
    """A request holds its place until its headers are sent, so a slow download blocks nobody."""
    await _places.acquire()
    held = True

    def leave() -> None:
        nonlocal held
        if held:
            held = False
            _places.release()

    async def send_and_leave(message: Any) -> None:
        leave()
        await send(message)

    try:
        await django_application(scope, receive, send_and_leave)
    finally:
        leave()


_http = with_slow_lane(_in_turn, ("/messages/", "/api/v1/messages"))
_router = ProtocolTypeRouter({"http": with_static_files(_http), "websocket": PlayerConsumer.as_asgi()})


async def application(scope: dict, receive: Any, send: Any) -> None:
    background.start()  # for a server that has not started it already
    await _router(scope, receive, send)


if daphne_command := sys.modules.get("daphne.cli"):
    # `daphne ginricky.asgi:application` then migrates and keeps the limits, as `ginricky serve` does.
    from ginricky.hosting.server import SiteServer

    daphne_command.CommandLineInterface.server_class = SiteServer
