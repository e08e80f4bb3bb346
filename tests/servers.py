"""Real servers for tests, as child processes on loopback."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from django.db import connection

PROJECT = Path(__file__).resolve().parent.parent


def skip_unless_ci(reason):
    """A missing program skips a test on a laptop, and fails it in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def shared_database_url():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


class Server:
    """`ginricky serve`, with `environment` laid over this process's own."""

    program = (sys.executable, "-m", "ginricky")
    folder = PROJECT

    def __init__(self, *arguments, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.arguments = arguments
        self.environment = os.environ | {"DJANGO_SETTINGS_MODULE": "ginricky.settings"} | environment
        self.output = tempfile.TemporaryFile("a+")  # noqa: SIM115

    def start(self):
        return self.launch().wait_until_ready()

    def launch(self):
        command = [*self.program, "serve", "--port", str(self.port), *self.arguments]
        self.process = subprocess.Popen(
            command, cwd=self.folder, env=self.environment, stdout=self.output, stderr=subprocess.STDOUT
        )
        return self

    def wait_until_ready(self):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline and self.process.poll() is None:
            # Plain http: verify=False only spares loading the certificates on each try.
            with suppress(httpx.TransportError):
                if httpx.get(f"{self.url}/healthz", trust_env=False, verify=False).is_success:
                    return self
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        self.output.seek(0)
        return self.output.read()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self.output.close()
