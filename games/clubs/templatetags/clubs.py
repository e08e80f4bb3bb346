from django import template
from django.utils.safestring import SafeString

from games.clubs.watching import Side, Watched
from games.table import jinja

register = template.Library()
_CARDS = "table/cards.jinja"


@register.filter
def signed(number: float) -> str:
    """Returns such as "+1,200" or "0", and a float to one decimal."""
    text = f"{abs(number):,.1f}" if isinstance(number, float) else f"{abs(number):,}"
    return text if not text.strip("0.") else f"+{text}" if number > 0 else f"−{text}"


@register.simple_tag
def hidden_hand(side: Side, watched: Watched) -> SafeString:
    return jinja.draw(_CARDS, "opponent_hand", side.known, side.size, watched.joker and watched.joker[0])


@register.simple_tag
def stock_and_pile(watched: Watched) -> SafeString:
    return jinja.draw(_CARDS, "middle", watched.stock, watched.pile[-2:], watched.joker, False)
