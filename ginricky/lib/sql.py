"""Models read and written with SQL that is built once, where the ORM builds it for each call."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model

M = TypeVar("M", bound=Model)
_AS_STORED = "_as_stored"
_UNKNOWN = object()


def rows(sql: str, *values: Any) -> list[tuple]:
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.fetchall() if cursor.description else []


def written(sql: str, *values: Any) -> int:
    """Returns how many rows the statement wrote."""
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute(sql, values)
        return cursor.rowcount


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
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)
        vars(instance)[_AS_STORED] = dict(zip(self.names, values, strict=True))
        return instance


class Writer:
    """Saves a model's instances. It sends no signals, and does not learn an inserted row's id."""

    def __init__(self, model: type[Model], names: Sequence[str]) -> None:
        """`names` are the fields that every update writes, such as one that is changed in place."""
        self.table = model._meta.db_table
        self.fields: list[Any] = [model._meta.get_field(name) for name in names]
        self._all: list[Any] = [field for field in model._meta.concrete_fields if not field.primary_key]
        self._others = [field for field in self._all if field not in self.fields]

    def insert(self, instance: Model) -> None:
        columns = ", ".join(f'"{field.column}"' for field in self._all)
        places = ", ".join("%s" for _ in self._all)
        rows(f"INSERT INTO {self.table} ({columns}) VALUES ({places})", *_values(instance, self._all))

    def update(self, instance: Model) -> None:
        """Also writes each other field, unless a Reader read it and it is as it was."""
        stored = vars(instance).get(_AS_STORED, {})
        changed = [
            field
            for field in self._others
            if getattr(instance, field.attname) != stored.get(field.attname, _UNKNOWN)
        ]
        fields = self.fields + changed
        settings = ", ".join(f'"{field.column}" = %s' for field in fields)
        statement = f'UPDATE {self.table} SET {settings} WHERE {self.table}."id" = %s'
        rows(statement, *_values(instance, fields), instance.pk)
        for field in changed:
            stored[field.attname] = getattr(instance, field.attname)


def _values(instance: Model, fields: list[Any]) -> list[object]:
    connection = connections[DEFAULT_DB_ALIAS]
    return [field.get_db_prep_save(getattr(instance, field.attname), connection) for field in fields]
