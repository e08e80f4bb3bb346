import json

import pytest

from games.coach import queue, worker


@pytest.fixture(autouse=True)
def _a_new_queue(monkeypatch):
    for name in ("_sweep_at", "_swept_to"):
        monkeypatch.setattr(queue.QUEUE, name, None)
    queue._just_ended.clear()


@pytest.fixture(autouse=True)
def worked_out(monkeypatch):
    """The secrets of the games analysed, in order. It is done in this process, which has the weights."""
    secrets = []

    def work_out(**game):
        secrets.append(bytes.fromhex(game["secret"]))
        return json.loads(json.dumps(worker.work_out(**game)))

    monkeypatch.setattr(queue.ANALYST, "work_out", work_out)
    return secrets
