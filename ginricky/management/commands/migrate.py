"""Django's own, but a new site gets today's tables in one step."""

from typing import Any

from django.core.management.commands import migrate
from django.db import connection

from ginricky.hosting.backups.schema import Schema

_PARTIAL = ("app_label", "fake", "plan", "check_unapplied", "prune")


class Command(migrate.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        if not any(options[name] for name in _PARTIAL) and not connection.introspection.table_names():
            Schema.latest().create()
        super().handle(*args, **options)
