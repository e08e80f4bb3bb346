"""What the daily backup of a large site costs those who play meanwhile."""

import asyncio

from benchmarks import site  # isort: split

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection

from benchmarks.bystander import on_both_databases, watch
from benchmarks.past import Past
from benchmarks.report import report
from ginricky.hosting import housekeeping
from ginricky.hosting.backups import daily
from tests.servers import Server

GAMES = 20_000


def main(server: Server) -> None:
    Past(site.new_player(), site.new_player()).grow_to(GAMES)
    with connection.cursor() as cursor:  # Past chooses its own ids, which PostgreSQL would give out again
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)
    watch(server, "No backup", lambda: asyncio.sleep(20))
    watch(server, f"A backup of {GAMES:,} games", lambda: asyncio.to_thread(housekeeping.back_up_if_due))
    report("  Its size", daily.latest().size / 1e6, "MB")


on_both_databases(main)
