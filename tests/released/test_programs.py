"""A program written against a release keeps working."""

import json
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

from tests.released import offer


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*/offer.json")), ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text())


def takes_every_call(now, then):
    """Whether a function of shape `now` takes every call that one of shape `then` took."""
    now, then = (list(filter(None, shape.split(", "))) for shape in (now, then))
    positional = list(takewhile(lambda each: not each.startswith(("*", "...")), then))
    return (
        [each.rstrip("=") for each in now[: len(positional)]] == [each.rstrip("=") for each in positional]
        and all({each, f"{each}=", each.lstrip("*"), f"{each.lstrip('*')}="} & set(now) for each in then)
        and all(
            each in then or f"*{each}" in then or each.endswith("=") or each[:2] in "**.." for each in now
        )
    )


@pytest.mark.parametrize(
    ("now", "holds"),
    [
        ("a, b=, *c", True),
        ("a=, b=, *c=, *new=, **more", True),
        ("a, b=, c", True),
        ("a, b, *c", False),
        ("b=, a=, *c", False),
        ("a, *b=, *c", False),
        ("a, b=", False),
        ("a, b=, *c, *new", False),
    ],
)
def test_the_comparison_of_arguments(now, holds):
    assert takes_every_call(now, "a, b=, *c") == holds


def test_every_module_name_and_argument_is_still_there(released):
    broken = []
    for module, names in released["modules"].items():
        import_module(module)
        for name, then in names.items():
            try:
                now = offer.shape_of(offer.look_up(module, name))
            except AttributeError:
                broken.append(f"{module}.{name} is gone")
                continue
            if then is not None and (now is None or not takes_every_call(now, then)):
                broken.append(f"{module}.{name} took ({then}), and now takes ({now})")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("listing", offer.LISTS, ids=lambda listing: listing.__name__)
def test_every_item_is_still_there(released, listing):
    assert released[listing.__name__]
    assert not set(released[listing.__name__]) - set(listing())
