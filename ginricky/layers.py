import time

from channels.layers import InMemoryChannelLayer

SWEEP_SECONDS = 30


class LocalChannelLayer(InMemoryChannelLayer):
    """The stock layer sweeps every channel on each message, so idle sockets slow every move."""

    _next_sweep = 0.0

    def _clean_expired(self) -> None:
        if (now := time.monotonic()) >= self._next_sweep:
            self._next_sweep = now + SWEEP_SECONDS
            super()._clean_expired()
