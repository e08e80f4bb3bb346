"""Writing many rows without making a model of each, which would hold SQLite's one write lock for too long."""

from collections.abc import Mapping
from typing import Any

from django.db.models import F, Field, Func, Model, QuerySet, Value

from ginricky.lib.sql import written


def insert_for_each(rows: QuerySet, model: type[Model], **fields: Any) -> int:
    """Inserts one `model` for each row, in their order, and returns how many.

    A field is an expression over the row, or a constant. One that is left out gets its default.
    """
    columns, selected = [], []
    for field in model._meta.concrete_fields:
        value = fields.pop(field.name) if field.name in fields else field.get_default()
        if value is not None:
            columns.append(f'"{field.column}"')
            selected.append(value if hasattr(value, "resolve_expression") else Value(value, field))
    assert not fields, f"{model.__name__} has no {', '.join(fields)}"
    select, values = rows.values_list(*selected).query.sql_with_params()
    return written(f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) {select}", *values)


class LookedUp(Func):
    """The value whose key is in a column. With hundreds, `Case` takes longer to build than to run."""

    def __init__(self, key: str, values: Mapping[int, object], output_field: Field) -> None:
        super().__init__(F(key), output_field=output_field)
        self.values = values

    def as_sql(self, compiler: Any, connection: Any, *_: Any, **__: Any) -> tuple[str, list[Any]]:
        key, parameters = compiler.compile(self.source_expressions[0])
        prepare = self.output_field.get_db_prep_save
        pairs = [part for each, value in self.values.items() for part in (each, prepare(value, connection))]
        return f"CASE {key}{' WHEN %s THEN %s' * len(self.values)} END", [*parameters, *pairs]
