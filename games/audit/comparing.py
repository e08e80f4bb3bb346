from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any


def grouped(rows: Iterable[Any], field: str) -> defaultdict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, field)].append(row)
    return groups


def differences(place: str, **pairs: tuple[object, object]) -> Iterator[str]:
    for name, (stored, right) in pairs.items():
        if stored != right:
            yield f"{place}: {name} is {stored}, but should be {right}."
