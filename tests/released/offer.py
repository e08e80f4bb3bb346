"""What the code offers to programs. Run in a release's checkout, it prints the list that later ones keep."""

import argparse
import ast
import hashlib
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import django
from django.apps import apps
from django.conf import settings
from django.template.backends.django import get_installed_libraries
from django.urls import get_resolver

PACKAGES = ("ginricky", "games", "ledger", "accounts")
ROOT = Path(__file__).resolve().parents[2]
_MAKERS = ("__init__", "__new__")


def shape_of(value):
    """A callable's parameters, as in "player, *by, *reason=": a star is keyword-only, and = is optional."""
    if isinstance(value, type):
        value = next(vars(each)[name] for each in value.__mro__ for name in _MAKERS if name in vars(each))
    value = inspect.unwrap(value) if callable(value) else value
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return None
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    return ", ".join(
        marks.get(each.kind.name, "") + each.name + ("" if each.default is each.empty else "=")
        for each in inspect.signature(value).parameters.values()
    )


def look_up(module, dotted):
    """The value of `name` or `Class.member`. A dataclass's or a form's field counts as None."""
    name, _, member = dotted.partition(".")
    value = getattr(import_module(module), name)
    if not member:
        return value
    fields = [getattr(value, "declared_fields", {}), *map(inspect.get_annotations, value.__mro__)]
    if any(member in each for each in fields):
        return None
    return inspect.getattr_static(value, member)


def routes(patterns=None, prefix="", namespace=""):
    """Each as its pattern and its name."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        path = prefix + str(each.pattern).removeprefix("^")
        if hasattr(each, "url_patterns"):
            yield from routes(each.url_patterns, path, f"{each.namespace}:" if each.namespace else namespace)
        elif "app_label" not in path:  # the admin's index of an app, whose pattern lists them all
            yield f"{path} {namespace}{each.name}"


def flags():
    from ginricky import cli

    for name in cli.COMMANDS:
        parser = argparse.ArgumentParser()
        cli._command(name).add_arguments(parser)
        for action in parser._actions:
            yield from (f"{name} {flag}" for flag in action.option_strings or [action.dest])


def variables():
    """The environment variables that the code reads."""
    for path in sources():
        yield from re.findall(r'"(GINRICKY_[A-Z0-9_]+|[A-Z]+_URL)"', path.read_text())


def template_tags():
    for name, module in get_installed_libraries().items():
        if module.startswith(PACKAGES):
            library = import_module(module).register
            yield from (f"{name} {tag}" for tag in (*library.tags, *library.filters))


def tables():
    for model in apps.get_models():
        if model.__module__.startswith(PACKAGES):
            yield f"{model._meta.label} {model._meta.db_table}"


def migrations():
    for package in PACKAGES:
        for path in (ROOT / package).glob("**/migrations/0*.py"):
            digest = hashlib.sha256(path.read_text().encode()).hexdigest()[:16]
            yield f"{path.relative_to(ROOT).as_posix()} {digest}"


def site_settings():
    return filter(str.isupper, vars(import_module("ginricky.settings")))


def cookies():
    return [settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME]


LISTS = (routes, flags, variables, site_settings, template_tags, tables, migrations, cookies)


def sources():
    for package in PACKAGES:
        yield from (path for path in sorted((ROOT / package).rglob("*.py")) if "migrations" not in path.parts)


def _defined_in(body):
    for node in body:
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
            yield from (f"{node.name}.{each}" for each in _defined_in(node.body) if "." not in each)
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            names = [node.name]
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            unpacked = [each for target in targets for each in getattr(target, "elts", [target])]
            names = [each.id for each in unpacked if isinstance(each, ast.Name)]
        else:
            continue
        yield from (name for name in names if not name.startswith("_") and name != "Meta")


def _modules():
    for path in sources():
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        names = {
            *_defined_in(ast.parse(path.read_text()).body),
            *getattr(import_module(module), "__all__", ()),
        }
        yield module, {name: shape_of(look_up(module, name)) for name in sorted(names)}


if __name__ == "__main__":
    django.setup()
    lists = {each.__name__: sorted(set(each())) for each in LISTS}
    print(json.dumps({"modules": dict(_modules()), **lists}, indent=1))
