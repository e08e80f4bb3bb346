"""Filled sites and collected static files, made once by the real programs and then copied."""

import shutil
from functools import cached_property

from tests.hosting.sites import Site


class Originals:
    def __init__(self, folder):
        self.folder = folder
        self.postgres = None  # the session's, once a test has needed it
        self.filled = {}

    @cached_property
    def static(self):
        site = Site(self.folder / "collected", None)
        result = site.python("-c", "import ginricky.asgi")
        assert result.returncode == 0, result.stderr
        return site.folder / "static"

    def copy_to(self, site):
        """Returns whether it could: a store or a key of the test's own needs a scene of its own."""
        url = site.environment["DATABASE_URL"]
        is_elsewhere = url and not (self.postgres and self.postgres.holds(url))
        if is_elsewhere or "GINRICKY_SECRET_KEY" in site.environment:
            return False
        original = self._filled("postgresql" if url else "sqlite")
        shutil.copytree(original.folder, site.folder, dirs_exist_ok=True)
        if url:
            self.postgres.copy(original.environment["DATABASE_URL"], url)
        site.game, site.accounts = original.game, original.accounts
        return True

    def _filled(self, database):
        if database not in self.filled:
            url = self.postgres.new_database() if database == "postgresql" else ""
            self.filled[database] = Site(self.folder / database, None, DATABASE_URL=url).fill()
        return self.filled[database]
