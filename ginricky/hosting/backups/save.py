"""Taking a backup. It never migrates, so a new release can back up the old one's database."""

from collections.abc import Iterator
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone
from tqdm import tqdm

from ginricky.hosting.backups import BackupError, archive
from ginricky.hosting.backups.schema import Schema
from ginricky.lib.one_instant import at_one_instant

BATCH = 1000


def save(path: Path) -> int:
    """Returns the number of rows."""
    with at_one_instant():
        schema = Schema.of_database()
        if not schema.migrations:
            raise BackupError(
                f"There is no site to back up in {connection.settings_dict['NAME']}. "
                "Set GINRICKY_DATA and DATABASE_URL as they are for the server."
            )
        header = archive.Header(
            release=version("ginricky"),
            made_at=timezone.now().isoformat(timespec="seconds"),
            currency=settings.CURRENCY,
            migrations=schema.migrations,
        )
        return archive.write(path, header, _batches(schema))


def _batches(schema: Schema) -> Iterator[archive.Batch]:
    with tqdm(unit="row", delay=1, disable=None, leave=False) as bar:
        for table, model in schema.models.items():
            fields = schema.fields(table)
            names = [field.attname for field in fields.values()]
            rows = model._base_manager.order_by("pk").values_list(*names).iterator(BATCH)
            while batch := list(islice(rows, BATCH)):
                yield archive.Batch(table=table, columns=list(fields), rows=batch)
                bar.update(len(batch))
