"""The loops that every server process runs beside its requests, each in a thread of its own."""

import asyncio
import logging
from collections.abc import Callable
from threading import Event, Thread

from accounts.notifications import mail
from games.jobs import computer, reminders
from games.services.play import computer_has_work
from ginricky.lib import live
from ginricky.lib.outages import OUTAGES
from ginricky.lib.workers import with_connection

logger = logging.getLogger(__name__)

RETRY_SECONDS = 1.0
# Each step answers with the seconds until it should run again; its event cuts that wait short.
LOOPS: list[tuple[Callable[[], float], Event]] = [
    (computer.play_next_due, computer_has_work),
    (reminders.remind_next_due, Event()),
    (mail.send_next_due, Event()),
]
_started = Event()


def start() -> None:
    """Call from the server's event loop; later calls do nothing."""
    if not _started.is_set():
        _started.set()
        live.attach(asyncio.get_running_loop())
        for step, wake in LOOPS:
            Thread(target=_repeat, args=(step, wake), name=step.__name__, daemon=True).start()


def _repeat(step: Callable[[], float], wake: Event) -> None:
    while True:
        wake.clear()
        try:
            wait = with_connection(step)
        except OUTAGES as error:
            logger.warning("%s is waiting for the database: %s", step.__name__, error)
            wait = RETRY_SECONDS
        except Exception:
            logger.exception("%s failed", step.__name__)
            wait = RETRY_SECONDS
        wake.wait(wait)
