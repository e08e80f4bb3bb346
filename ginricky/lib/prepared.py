"""Queries that are written with the ORM and compiled once. Compiling is most of what a small one costs."""

from collections.abc import Callable, Hashable
from functools import cache, wraps
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.db.models.query import ModelIterable, get_related_populators  # type: ignore[attr-defined]

from ginricky.lib.sql import rows

Row = TypeVar("Row")
_FIRST_STAND_IN = 2**62  # no row has such an id


def prepared(build: Callable[..., QuerySet[Any, Row]]) -> Callable[..., list[Row]]:
    """Makes a function that returns a queryset return its rows: models, or the tuples of `values_list`.

    Positional arguments are ids. The function is run once for each number of them and each set of keywords,
    with stand-ins for the ids, so it may only hand them to the ORM, and must not read the clock.
    """

    @wraps(build)
    def fetch(*ids: int, **constants: Hashable) -> list[Row]:
        return _compiled(build, len(ids), **constants).run(ids)

    return fetch


@cache
def _compiled(build: Callable[..., QuerySet], count: int, **constants: Hashable) -> "_Statement":
    stand_ins = [_FIRST_STAND_IN + place for place in range(count)]
    return _Statement(build(*stand_ins, **constants), stand_ins)


class _Statement:
    """Does what Django's ModelIterable does, with all that is the same each time done beforehand."""

    def __init__(self, found: Any, stand_ins: list[int]) -> None:
        self.stand_ins = stand_ins
        self.compiler = compiler = found.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.values = compiler.as_sql()
        columns = [column for column, *_ in compiler.select]
        self.converters = compiler.get_converters(columns)
        self.model = found.model if found._iterable_class is ModelIterable else None
        if found._prefetch_related_lookups or (self.model and found.query.annotation_select):
            raise TypeError("A prepared query cannot prefetch, or annotate a model.")
        if self.model:
            self.names = [columns[place].target.attname for place in compiler.klass_info["select_fields"]]
            self.related = get_related_populators(compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS)

    def run(self, ids: tuple[int, ...]) -> list[Any]:
        real = dict(zip(self.stand_ins, ids, strict=True))
        found = rows(self.sql, *(real.get(value, value) for value in self.values))
        converted = self.compiler.apply_converters(found, self.converters)
        return [self._instance(row) if self.model else tuple(row) for row in converted]

    def _instance(self, row: list[Any]) -> Any:
        assert self.model
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, row[: len(self.names)])
        for each in self.related:
            each.populate(row, instance)
        return instance
