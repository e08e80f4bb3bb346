"""Services say what happened. Listeners decide who is told, and how it looks."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import transaction

_Listener = Callable[[Any], None]
_L = TypeVar("_L", bound=_Listener)
_before_commit: defaultdict[type, list[_Listener]] = defaultdict(list)
_after_commit: defaultdict[type, list[_Listener]] = defaultdict(list)


def announce(event: object) -> None:
    """Call inside the transaction that makes it true. Those who listen for a base class hear it too."""
    for kind in type(event).__mro__:
        for listener in _before_commit.get(kind, ()):
            listener(event)
        for listener in _after_commit.get(kind, ()):
            _call_on_commit(listener, event)


def after_commit(*kinds: type) -> Callable[[_L], _L]:
    """For whatever leaves the database. Its failure is logged, and fails nothing else."""
    return _adding_to(_after_commit, kinds)


def with_the_change(*kinds: type) -> Callable[[_L], _L]:
    """For rows that a crash must not lose, such as an inbox's: they commit with the change, or not at all."""
    return _adding_to(_before_commit, kinds)


def _adding_to(listeners: dict[type, list[_Listener]], kinds: tuple[type, ...]) -> Callable[[_L], _L]:
    def add(listener: _L) -> _L:
        for kind in kinds:
            listeners[kind].append(listener)
        return listener

    return add


def _call_on_commit(listener: _Listener, event: object) -> None:
    # Not a partial: to log a robust callback's failure, Django needs its __qualname__.
    transaction.on_commit(lambda: listener(event), robust=True)
