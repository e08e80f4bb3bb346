"""Models read and written with SQL that is built once. The ORM's building it anew was a third of a move."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)


def rows(sql: str, *values: Any) -> list[tuple]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


class Reader(Generic[M]):
    """Select `columns`, and call this on an iterator over the row: it takes its own values from it."""

    def __init__(self, model: type[M]) -> None:
        self.model, self.connection = model, connections[DEFAULT_DB_ALIAS]
        fields, table = model._meta.concrete_fields, model._meta.db_table
        self.names = [field.attname for field in fields]
        self.columns = ", ".join(f'{table}."{field.column}"' for field in fields)
        self.converters = [
            (place, column, convert)
            for place, column in enumerate(field.get_col(table) for field in fields)
            for convert in self.connection.ops.get_db_converters(column)
            + column.get_db_converters(self.connection)
        ]

    def __call__(self, row: Iterator[Any]) -> M:
        values = [next(row) for _ in self.names]
        for place, column, convert in self.converters:
            values[place] = convert(values[place], column, self.connection)
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)


class Writer:
    """Inserts or updates these fields of a model's instances."""

    def __init__(self, model: type[Model], names: Sequence[str]) -> None:
        self.fields: list[Any] = [model._meta.get_field(name) for name in names]
        table, columns = model._meta.db_table, [f'"{field.column}"' for field in self.fields]
        self._insert = (
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join(['%s'] * len(columns))})"
        )
        self._update = f"UPDATE {table} SET {', '.join(f'{column} = %s' for column in columns)} WHERE id = %s"

    def insert(self, instance: Model) -> None:
        rows(self._insert, *self._values(instance))

    def update(self, instance: Model) -> None:
        rows(self._update, *self._values(instance), instance.pk)

    def _values(self, instance: Model) -> list[object]:
        connection = connections[DEFAULT_DB_ALIAS]
        return [field.get_db_prep_save(getattr(instance, field.attname), connection) for field in self.fields]
