"""What every server process runs beside its requests."""

import asyncio
from threading import Event

from ginricky.hosting import housekeeping
from ginricky.lib import live, queues

_started = Event()


def start() -> None:
    """Call from the server's event loop; later calls do nothing."""
    if not _started.is_set():
        _started.set()
        live.attach(asyncio.get_running_loop())
        queues.start_all()
        housekeeping.start()
