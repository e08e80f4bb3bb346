"""Many inbox lines at once, in a few statements."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import F, QuerySet, TextField
from django.utils import timezone

from accounts.models import Notice
from accounts.notifications.alerts import deliveries
from accounts.notifications.inbox import MAILED_KINDS
from accounts.notifications.models import Delivery
from ginricky.lib.bulk import LookedUp, insert_for_each


def notify_for_each(
    rows: QuerySet, *, player: str, kind: Notice.Kind, texts: Mapping[int, str], urls: Mapping[int, str]
) -> None:
    """As `notify`, to the active person in each row's `player` field. Texts and urls are by the row's id.

    It is for kinds that are not mailed, and leaves the news of their inboxes to its caller.
    """
    assert kind not in MAILED_KINDS
    now = timezone.now()
    text, url = (LookedUp("pk", each, TextField()) for each in (texts, urls))
    insert_for_each(rows, Notice, player=F(player), kind=kind, text=text, url=url, created_at=now)
    new = Notice.objects.filter(player__in=rows.values(player), read_at=None, created_at=now)
    if insert_for_each(
        new.filter(player__outlets__endpoint__gt="").order_by("pk"),
        Delivery,
        outlet=F("player__outlets"),
        about=Delivery.About.NOTICE,
        subject=F("pk"),
        due_at=now + deliveries.BURST,
    ):
        transaction.on_commit(deliveries.QUEUE.wake)
