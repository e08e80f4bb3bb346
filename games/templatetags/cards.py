from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import escape
from django.utils.safestring import SafeString

from games import drawing
from games.rules import VARIANTS
from games.rules.cards import label, parse_cards, rank_label, spoken
from games.rules.variant import Meld, Reading

register = template.Library()
for tag in (
    drawing.back,
    drawing.face,
    drawing.open_hand,
    drawing.own_hand,
    drawing.opponent_hand,
    drawing.middle,
    drawing.sort_buttons,
    drawing.tracker,
):
    register.simple_tag(tag)
for function in (label, spoken, rank_label, drawing.spoken_list):
    register.filter(function.__name__, function)


@register.simple_tag
@lru_cache(maxsize=16_384)
def link(name: str, *arguments: object) -> SafeString:
    """`{% url %}`, remembered: two tables are drawn for every move, with the same links each time."""
    return escape(reverse(name, args=arguments))


@register.filter
def game_title(variant: str) -> str:
    return VARIANTS[variant].title


@register.simple_tag
def example_hand(variant: str, cards: str, joker_rank: str | None = None) -> Reading:
    """Read by the real rules, so that the rules pages cannot disagree with the table."""
    return VARIANTS[variant].read(parse_cards(cards), joker_rank)


@register.simple_tag
def example_cards(cards: str, joker_rank: str | None = None, name: str = "") -> SafeString:
    shown = parse_cards(cards)
    reading = Reading((Meld(name, shown),), (), "") if name else Reading((), shown, "")
    return drawing.open_hand(reading, joker_rank)
