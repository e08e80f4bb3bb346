"""A table as HTML. Two are drawn for every move, so these templates alone are Jinja's: it compiles them."""

from datetime import datetime
from functools import lru_cache

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from games.rules.cards import rank_label
from games.table import drawing
from ginricky.lib.money import format_money
from ginricky.templatetags.site import glyph


@lru_cache(maxsize=16_384)
def url(name: str, *arguments: object) -> str:
    return reverse(name, args=arguments)


def time_left(deadline: datetime) -> str:
    """As the page is drawn; static/js/clock.js then counts down in the same words."""
    seconds = int((deadline - timezone.now()).total_seconds())
    if seconds < 0:
        return "out of time"
    if seconds < 3600:
        return f"{seconds // 60}:{seconds % 60:02}"
    return f"{round(seconds / 3600)} h" if seconds < 36 * 3600 else f"{round(seconds / 86400)} days"


_jinja = Environment(
    loader=FileSystemLoader(settings.TEMPLATE_FOLDER),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
)
_jinja.globals = {
    "draw": drawing,
    "glyph": glyph,
    "money": format_money,
    "rank_label": rank_label,
    "time_left": time_left,
    "url": url,
}


def render(**context: object) -> SafeString:
    return mark_safe(_jinja.get_template("table/table.jinja").render(context))
