from functools import cache

from django import template
from django.conf import settings
from django.template import Context, NodeList, RequestContext
from django.template.base import Parser, Token
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from ginricky.lib import web

register = template.Library()


@register.simple_tag(takes_context=True)
def absolute_url(context: RequestContext, path: str) -> str:
    return web.absolute_url(context.request, path)


@register.simple_tag(takes_context=True)
def slot(context: RequestContext, name: str) -> SafeString:
    """Returns what higher apps put in this place, as listed in ginricky/wiring.py."""
    assert context.template
    parts = map(context.template.engine.get_template, settings.SLOTS[name])
    return mark_safe("".join(part.render(context) for part in parts).strip())


@register.tag
def once(parser: Parser, token: Token) -> template.Node:
    """`{% once %}…{% endonce %}` is drawn the first time and then remembered. It sees no variables."""
    inside = parser.parse(["endonce"])
    parser.delete_first_token()
    return _Once(inside)


class _Once(template.Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist
        self.drawn = ""

    def render(self, context: Context) -> str:
        # With an empty context, so that nothing of one player's can be kept and shown to the next.
        self.drawn = self.drawn or self.nodelist.render(context.new())
        return self.drawn


@register.simple_tag
@cache
def glyph(name: str) -> SafeString:
    markup = '<svg class="glyph" viewBox="0 0 24 24" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(markup, static("art/glyphs.svg"), name)


@register.simple_tag
def has_mail() -> bool:
    return settings.HAS_MAIL


@register.simple_tag
def is_invite_only() -> bool:
    return settings.INVITE_ONLY
