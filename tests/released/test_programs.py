"""A program written against a release keeps working."""

import ast
import json
import subprocess
import sys
from importlib import import_module
from itertools import takewhile
from pathlib import Path

import pytest

from accounts.models import User
from games.rules import Move
from ginricky.released.moved import MODULES, NAMES
from tests.released import offer


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*/offer.json")), ids=lambda path: path.parent.name)
def released(request):
    return json.loads(request.param.read_text())


def takes_every_call(now, then):
    """Whether a function of shape `now` takes every call that one of shape `then` took."""
    if "..." in then:  # it handed its arguments on, so its shape does not say which it took
        return True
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


@pytest.mark.parametrize("old", MODULES)
def test_an_old_path_gives_the_very_same_module(old):
    assert import_module(old) is import_module(MODULES[old])


@pytest.mark.parametrize(
    "first", ["accounts.limits", "games.consistent", "ledger.charts", "ginricky.environment"]
)
def test_an_old_path_works_as_a_programs_first_import(first):
    subprocess.run([sys.executable, "-c", f"import {first}; {first}.__file__"], cwd=offer.ROOT, check=True)


def test_our_own_code_uses_no_old_name():
    old = {*MODULES, *(f"{MODULES.get(module, module)}.{name}" for module in NAMES for name in NAMES[module])}
    used = set()
    for path in offer.sources():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                used |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    assert "ginricky.lib.limits" in used
    assert not used & old


def test_a_program_plays_through_the_released_functions(ann, django_capture_on_commit_callbacks):
    from accounts import live
    from games import computer, reminders
    from games.services import challenges, play, seats
    from ledger import series as ledger

    terms = challenges.terms_for("ricky", turn_seconds=None, concurrent_games=2)
    series = challenges.challenge(challenger=ann, opponent=User.objects.computer("easy"), terms=terms)
    mine, theirs = sorted(series.games.all(), key=lambda game: bool(game.computer_due_at))
    table = play.submit_move(player_id=ann.pk, game_id=mine.pk, version=0, text="stock")
    assert (table.version, len(table.view.hand), table.player) == (1, 8, ann)
    assert seats.arrange(player_id=ann.pk, game_id=mine.pk, order="suit").hand_order == "suit"
    assert (
        play.make_move(player_id=ann.pk, game_id=mine.pk, version=1, move=Move.parse("resign")).state
        == "over"
    )
    while not computer.play_next_due():
        pass
    assert theirs.moves.count() == 2
    assert reminders.remind_next_due() > 0
    assert ledger.cents_won(series, ann) == 0
    before = live.news_stamp(ann.pk)
    with django_capture_on_commit_callbacks(execute=True):
        live.announce(ann.pk)
    assert live.news_stamp(ann.pk) != before
