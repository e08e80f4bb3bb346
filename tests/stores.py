"""A private PostgreSQL or Redis, on a free loopback port, that a test may stop and start again."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from glob import glob
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.servers import free_port, skip_unless_ci

START_SECONDS = 60


def program(name, package):
    """Debian keeps PostgreSQL's programs, and nginx, off an ordinary user's PATH."""
    folders = [*os.get_exec_path(), *sorted(glob("/usr/lib/postgresql/*/bin"), reverse=True), "/usr/sbin"]
    if not (path := shutil.which(name, path=os.pathsep.join(folders))):
        skip_unless_ci(f"No {name}: `apt install {package}`.")
    return path


class Store:
    """`stop()` keeps the data and the port for the next `start()`; leaving the `with` block removes them."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self.folder = None
        self.process = None
        self.account = {}

    def start(self):
        if self.process:
            return self
        self.folder = self.folder or Path(tempfile.mkdtemp(prefix=f"ginricky-{type(self).__name__.lower()}-"))
        command = self.prepare()
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self.account)
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline and self.process.poll() is None:
            if self.answers():
                return self
            time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"{command[0]} did not start:\n{(self.folder / 'log').read_text()}")

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *error):
        self.stop()
        if self.folder:
            shutil.rmtree(self.folder, ignore_errors=True)


class Postgres(Store):
    """`url` names an empty database. Keywords are server settings, such as `fsync="off"`."""

    stop_signal = signal.SIGINT  # SIGTERM would wait for every client to leave

    def __init__(self, **settings):
        super().__init__()
        self.settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings
        self.url = f"postgresql://ginricky@127.0.0.1:{self.port}/postgres"
        self.numbers = count(1)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self.account = {"user": "postgres", "group": "postgres", "extra_groups": []}

    def prepare(self):
        initdb, data = Path(program("initdb", "postgresql")).resolve(), self.folder / "data"
        if not data.exists():
            if self.account:
                shutil.chown(self.folder, "postgres")
            options = ["--username=ginricky", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
            subprocess.run(
                [initdb, *options, data],
                cwd=self.folder,
                check=True,
                stdout=subprocess.DEVNULL,
                **self.account,
            )
        settings = [f"--{name}={value}" for name, value in self.settings.items()]
        return [initdb.with_name("postgres"), "-D", data, "-p", str(self.port), *settings]

    def answers(self):
        try:
            psycopg.connect(self.url, connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database(self):
        """Returns the URL of one more empty database."""
        name = f"site{next(self.numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"

    def holds(self, url):
        return url.rpartition("/")[0] == self.url.rpartition("/")[0]

    def copy(self, source, target):
        """Replace the database at the URL `target`. Nobody may be connected to either."""
        source, target = (url.rpartition("/")[2] for url in (source, target))
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {target}")
            connection.execute(f"CREATE DATABASE {target} TEMPLATE {source}")


class Redis(Store):
    """Keeps nothing on disk, so a restart empties it."""

    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def prepare(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return [program("redis-server", "redis-server"), *options]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url, socket_timeout=2) as client:
                return client.ping()
        except redis.RedisError:
            return False


if __name__ == "__main__":  # runs the rest of the command line with TEST_DATABASE_URL set
    with Postgres(fsync="off", max_connections=300) as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": postgres.url}))
