"""The server's end of games.coach.worker. In a thread, the work would hold the GIL against every move."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

_ROOT = Path(__file__).resolve().parents[2]


class Analyst:
    """For one thread. Its process is started when first needed, and again if it dies."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[str] | None = None

    def work_out(self, **game: Any) -> dict[str, Any] | None:
        """Returns what `games.coach.worker.work_out` does."""
        if self._process and self._process.poll() is not None:
            self.stop()
        process = self._process = self._process or _start()
        assert process.stdin
        assert process.stdout
        print(json.dumps(game), file=process.stdin, flush=True)
        if not (line := process.stdout.readline()):
            self.stop()
            raise ChildProcessError(f"the analysing process ended with status {process.returncode}")
        return json.loads(line)

    def stop(self) -> None:
        """Gives its memory back."""
        process, self._process = self._process, None
        if process:
            with suppress(BrokenPipeError):
                process.communicate()


def _start() -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-m", "games.coach.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        cwd=_ROOT,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        process_group=0,  # out of reach of the terminal's Ctrl-C, which it would answer with a stack
    )
