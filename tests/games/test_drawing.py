"""The table's templates and their environment. What a table shows is in test_pages.py."""

import os
import shutil
import traceback

import pytest
from django.conf import settings as site_settings
from django.template import Context, Template, engines
from jinja2 import UndefinedError

from games.rules import VARIANTS
from games.rules.cards import parse_cards
from games.table import jinja, layout
from tests.support import move, open_games, seated, start_series

FOLDER = site_settings.TEMPLATE_FOLDER


@pytest.fixture
def copied(settings, tmp_path):
    """Returns the folder of a copy of the table's templates, which the backend reads once DEBUG is set."""

    def copy(debug):
        settings.DEBUG = debug
        settings.TEMPLATES = [{**each, "DIRS": [tmp_path]} for each in settings.TEMPLATES]
        return shutil.copytree(FOLDER / "table", tmp_path / "table")

    return copy


@pytest.fixture
def table(ann, bob):
    (game,) = open_games(start_series(ann, bob))
    return move(game, seated(game)[0], "stock")


def edit(path, old, new):
    later = path.stat().st_mtime + 1
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, (later, later))


@pytest.mark.parametrize(
    ("source", "sent"),
    [
        ("<p>\n  <b>\n    Hi\n  </b>\n</p>\n", "<p><b>Hi</b></p>"),
        ("<p>One</p>\n\n  <p>Two</p>", "<p>One</p>\n<p>Two</p>"),
        ("<p>Two\n  words <b>and</b> more</p>", "<p>Two words <b>and</b> more</p>"),
        ('<a id="{{ 1 }}"\n  {% if true %}hidden{% endif %}\n  rel="x">', '<a id="1" hidden rel="x">'),
        ("{% for n in (1,\n  2) %}\n  {{ n }}\n{% endfor %}", "12"),
        ("<p>{{ '<a>\\n b' }}</p>", "<p>&lt;a&gt;\n b</p>"),
    ],
)
def test_line_breaks_and_indentation_are_not_sent(source, sent):
    assert engines["jinja2"].from_string(source).render() == sent


@pytest.mark.parametrize("debug", [True, False])
def test_a_change_to_an_imported_and_remembered_macro_shows_only_with_debug_on(copied, table, debug):
    folder = copied(debug)
    assert "just drawn" in table.render("")
    edit(folder / "cards.jinja", "just drawn", "fresh")
    assert ("fresh" in table.render("")) == debug


def test_a_mistake_in_a_template_raises_and_names_its_line(copied, table):
    path = copied(True) / "play.jinja"
    edit(path, "table.summary", "table.misspelt")
    with pytest.raises(UndefinedError) as raised:
        table.render("")
    lines = [frame.line for frame in traceback.extract_tb(raised.tb) if frame.filename == str(path)]
    assert "table.misspelt" in lines[-1]


def test_what_is_remembered_does_not_outlast_a_change_of_name(table):
    assert f"<bdi>{table.opponent}</bdi>" in table.render("")
    table.opponent.username = "<New>"
    assert "<bdi>&lt;New&gt;</bdi>" in table.render("")


def test_a_page_and_a_table_draw_a_card_alike(table):
    top = table.view.pile[-1]
    on_a_page = Template("{% load cards %}{% face card %}").render(Context({"card": top}))
    assert f'data-card="{top}"' in on_a_page
    assert on_a_page in table.html


def test_of_twins_only_the_later_is_marked_as_drawn():
    reading = VARIANTS["rummy"].read(parse_cards("2s 3s 4s 9h 9d Kc Jh 7d 5c Qd 8c Th 6h 3s"), "A")
    faces = [face for group in layout.open_row(reading, "A", "3s") for face in group.faces]
    assert [face.drawn for face in faces if face.card == "3s"] == [False, True]
    assert jinja.draw("table/cards.jinja", "open_hand", reading, "A", "3s").count("just drawn") == 1


@pytest.mark.parametrize("path", sorted(FOLDER.glob("table/*.jinja")), ids=lambda path: path.name)
def test_every_line_can_be_read(path):
    assert [line for line in path.read_text().splitlines() if len(line) > 110] == []
