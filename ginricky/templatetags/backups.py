from typing import Any

from django import template
from django.conf import settings

from ginricky.hosting.backups import daily

register = template.Library()


@register.inclusion_tag("parts/last_backup.html")
def last_backup() -> dict[str, Any]:
    return {"kept": settings.BACKUPS_KEPT, "last": daily.latest(), "folder": daily.folder()}
