"""Mails unread notices, in batches. A background loop does it, so no request waits for a mail server."""

import logging
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core import signing
from django.core.mail import EmailMessage
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from accounts.models import Notice, User
from accounts.notifications.inbox import GATHERING

logger = logging.getLogger(__name__)

IDLE_SECONDS = 20.0
RETRY = timedelta(minutes=5)
STALE = timedelta(days=1)
_SALT = "unsubscribe"


def send_next_due() -> float:
    """Send one player's batch, if one is due. Answers with the seconds until it should look again."""
    now = timezone.now()
    due = Notice.objects.filter(mail_due_at__lte=now).select_related("player")
    if not (first := due.order_by("mail_due_at").first()):
        return IDLE_SECONDS
    player = first.player
    # Claimed by moving it to the time of a retry: no other process takes it, and a crash does not lose it.
    player.notices.filter(mail_due_at__lte=timezone.now() + GATHERING).update(mail_due_at=now + RETRY)
    batch = list(player.notices.filter(mail_due_at=now + RETRY).order_by("pk"))
    news = [notice for notice in batch if not notice.read_at and now - notice.created_at < STALE]
    if news and player.wants_email and player.is_active and (address := address_of(player)):
        try:
            _message(player, address, news).send()
        except OSError as error:
            logger.warning("A mail was not sent, and will be tried again: %s", error)
            return 0
    Notice.objects.filter(pk__in=[notice.pk for notice in batch]).update(mail_due_at=None)
    return 0


def address_of(player: User) -> str | None:
    """Only a confirmed one: anyone can type a stranger's."""
    return EmailAddress.objects.filter(user=player, verified=True).values_list("email", flat=True).first()


def player_behind(key: str) -> User:
    try:
        return get_object_or_404(User, pk=signing.Signer(salt=_SALT).unsign(key))
    except signing.BadSignature:
        raise Http404 from None


def _message(player: User, address: str, notices: list[Notice]) -> EmailMessage:
    site = settings.PUBLIC_URL or player.site_url
    unsubscribe = site + reverse("unsubscribe", args=[signing.Signer(salt=_SALT).sign(str(player.pk))])
    subject = (
        notices[0].text.partition(":")[0] if len(notices) == 1 else f"{len(notices)} things wait for you"
    )
    context = {"player": player, "notices": notices, "site": site, "unsubscribe": unsubscribe}
    return EmailMessage(
        settings.EMAIL_SUBJECT_PREFIX + subject,
        render_to_string("accounts/mail.txt", context),
        to=[address],
        headers={
            "List-Unsubscribe": f"<{unsubscribe}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )
