from datetime import datetime

from django import template
from django.utils import timezone

register = template.Library()


@register.filter
def time_left(deadline: datetime) -> str:
    """As the page is drawn; static/js/clock.js then counts down in the same words."""
    seconds = int((deadline - timezone.now()).total_seconds())
    if seconds < 0:
        return "out of time"
    if seconds < 3600:
        return f"{seconds // 60}:{seconds % 60:02}"
    return f"{round(seconds / 3600)} h" if seconds < 36 * 3600 else f"{round(seconds / 86400)} days"
