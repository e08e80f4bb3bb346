"""Tables that the database itself refuses to change or empty."""

from typing import Any

from django.apps import AppConfig
from django.db import connections, models

_REFUSAL = "is append-only: book a correction instead"


class AppendOnly(models.Model):
    class Meta:
        abstract = True


def install_guards(app_config: AppConfig, using: str, **_: Any) -> None:
    """Runs after every migration, not as one: SQLite drops a table's triggers whenever it is altered."""
    connection = connections[using]
    guard = _guard_on_sqlite if connection.vendor == "sqlite" else _guard_on_postgresql
    with connection.cursor() as cursor:
        existing = connection.introspection.table_names(cursor)
        for model in app_config.get_models():
            if issubclass(model, AppendOnly) and model._meta.db_table in existing:
                guard(cursor, model._meta.db_table)


def _guard_on_sqlite(cursor: Any, table: str) -> None:
    # INSERT OR REPLACE overwrites a row without firing a trigger on either of the others.
    overwrites = f"WHEN EXISTS (SELECT 1 FROM {table} WHERE id = NEW.id)"
    for event, condition in (("update", ""), ("delete", ""), ("insert", overwrites)):
        cursor.execute(
            f"CREATE TRIGGER IF NOT EXISTS {table}_guard_{event} BEFORE {event} ON {table} {condition} "
            f"BEGIN SELECT RAISE(ABORT, '{table} {_REFUSAL}'); END"
        )


def _guard_on_postgresql(cursor: Any, table: str) -> None:
    # Looking first: making a trigger would lock the table against servers that are running.
    cursor.execute("SELECT 1 FROM pg_trigger WHERE tgrelid = %s::regclass AND tgname = 'guard'", [table])
    if not cursor.fetchone():
        cursor.execute(
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"RAISE integrity_constraint_violation USING MESSAGE = TG_TABLE_NAME || ' {_REFUSAL}'; END $$"
        )
        cursor.execute(
            f"CREATE TRIGGER guard BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} "
            "EXECUTE FUNCTION refuse_change()"
        )
