"""Django's own `runserver` has no sockets, and cannot find this site's static files."""

import os
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.management.commands import runserver
from django.core.management import CommandError
from django.utils import autoreload

from ginricky.cli import one_line_errors
from ginricky.commands import serve

_START_AGAIN = 3  # the exit status by which Django's reloader knows


class Command(runserver.Command):
    help = "Serves the site as `ginricky serve` does, and restarts it when one of its files changes."
    addr: str
    port: str

    def run(self, **options: Any) -> None:
        if settings.DEBUG and self.addr not in serve.LOOPBACK:
            raise CommandError(f"Error pages show secrets and hands, so use 127.0.0.1, not {self.addr}.")
        autoreload.file_changed.connect(_restart)
        autoreload.autoreload_started.connect(_watch_assets)
        super().run(**options)

    def inner_run(self, *arguments: Any, **options: Any) -> None:
        autoreload.raise_last_exception()
        if not options["skip_checks"]:
            self.check()
        host = "0.0.0.0" if self.addr == "0" else self.addr
        advice = "It restarts when a file changes." if options["use_reloader"] else "It does not reload."
        try:
            with one_line_errors():
                serve.serve(host, int(self.port), advice)
        except SystemExit as refusal:
            if not options["use_reloader"]:
                raise
            self.stderr.write(str(refusal))
            os._exit(1)  # this is the reloader's thread, and its end would leave the process waiting


def _restart(file_path: Path, **_: Any) -> None:
    """For a template too, since tables keep what they have drawn. A gentle exit would give requests a 500."""
    print(f"{file_path} changed: restarting.", flush=True)
    os._exit(_START_AGAIN)


def _watch_assets(sender: autoreload.BaseReloader, **_: Any) -> None:
    for folder in map(Path, (settings.TEMPLATE_FOLDER, *settings.STATICFILES_DIRS)):
        # The folders themselves too, since a file that comes or goes changes only its folder.
        sender.extra_files.add(folder)
        sender.watch_dir(folder, "**/*")
