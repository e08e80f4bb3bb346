"""The released functions that drew cards and tables, each as a thin wrapper over its macro or template."""

from django.utils.safestring import SafeString

from games.rules import SeatView
from games.rules.variant import Reading
from games.table import jinja
from games.table.layout import ROW_CARDS, spoken_list, tracker_rows
from games.templatetags.cards import back, face, middle, open_hand

__all__ = [
    "ROW_CARDS",
    "back",
    "face",
    "middle",
    "open_hand",
    "opponent_hand",
    "own_hand",
    "render",
    "sort_buttons",
    "spoken_list",
    "tracker",
]

_CARDS = "table/cards.jinja"


def own_hand(view: SeatView, reading: Reading, order: str) -> SafeString:
    return jinja.draw(
        _CARDS, "own_hand", view.variant, view.hand, view.drawn, view.joker_rank, reading, order
    )


def opponent_hand(view: SeatView) -> SafeString:
    return jinja.draw(_CARDS, "opponent_hand", view.opponent_known, view.opponent_size, view.joker_rank)


def sort_buttons(chosen: str) -> SafeString:
    return jinja.draw(_CARDS, "sort_buttons", chosen)


def tracker(view: SeatView) -> SafeString:
    rows = [jinja.draw("table/tracker.jinja", "suit_row", *row) for row in tracker_rows(view)]
    return SafeString("".join(rows))


def render(**context: object) -> SafeString:
    return jinja.draw("table/table.jinja", "whole_table", context["table"], context["csrf_input"])
