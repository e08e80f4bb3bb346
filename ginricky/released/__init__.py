"""Keeps the import paths of every release working, from the table in `moved`."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from ginricky.released.moved import MODULES, NAMES

_NAMES_BY_NEW_MODULE = {MODULES.get(old, old): names for old, names in NAMES.items()}


class _MovedModule:
    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        # An import yields whatever this leaves in sys.modules.
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])


class _ModuleWithMovedNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        moved = _NAMES_BY_NEW_MODULE[self.name]

        def find(name: str) -> Any:
            if name not in moved:
                raise AttributeError(f"module {self.name!r} has no attribute {name!r}")
            return resolve_name(moved[name])

        vars(module)["__getattr__"] = find
        super().exec_module(module)


class _Finder:
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _MovedModule())  # type: ignore[arg-type]
        if name in _NAMES_BY_NEW_MODULE and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _ModuleWithMovedNames(name, str(spec.origin))
            return spec
        return None


sys.meta_path.insert(0, _Finder())
