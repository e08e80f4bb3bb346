import asyncio
import os
from typing import Any

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ginricky.settings")
django_application = get_asgi_application()

from games.consumers import PlayerConsumer  # noqa: E402
from ginricky import background  # noqa: E402
from ginricky.assets import with_static_files  # noqa: E402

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


_router = ProtocolTypeRouter({"http": with_static_files(_in_turn), "websocket": PlayerConsumer.as_asgi()})


async def application(scope: dict, receive: Any, send: Any) -> None:
    background.start()  # daphne has no lifespan event
    await _router(scope, receive, send)
