from django import template
from django.template import RequestContext
from django.template.backends.utils import csrf_input
from django.utils.safestring import SafeString

from games.rules import VARIANTS
from games.rules.cards import parse_cards
from games.rules.variant import Meld, Reading
from games.table import drawing
from games.table.tables import Table

register = template.Library()
for tag in (drawing.back, drawing.face, drawing.open_hand, drawing.middle):
    register.simple_tag(tag)


@register.simple_tag(takes_context=True)
def draw_table(context: RequestContext, table: Table) -> SafeString:
    return table.render(csrf_input(context.request))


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
