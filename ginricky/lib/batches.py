"""Reading a whole table in little memory."""

from collections.abc import Iterator
from itertools import chain
from typing import TypeVar

from django.db.models import Model, QuerySet

M = TypeVar("M", bound=Model)


def in_batches(rows: QuerySet[M], size: int) -> Iterator[list[M]]:
    """In order of id. Each batch is its own query, so no cursor stays open between them."""
    rows = rows.order_by("pk")
    batch = list(rows[:size])
    while batch:
        yield batch
        batch = list(rows.filter(pk__gt=batch[-1].pk)[:size]) if len(batch) == size else []


def each_of(rows: QuerySet[M], size: int = 500) -> Iterator[M]:
    return chain.from_iterable(in_batches(rows, size))
