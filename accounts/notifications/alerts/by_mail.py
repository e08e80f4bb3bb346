"""“Your turn” by mail, for a player whose devices take no push."""

from datetime import datetime, timedelta

from django.utils import timezone

from accounts.notifications import mail, outbox
from accounts.notifications.alerts import wording
from accounts.notifications.inbox import GATHERING
from accounts.notifications.models import Outlet

BETWEEN_MAILS = timedelta(hours=1)
_GAMES_LISTED = 20


def not_before(mailbox: Outlet, oldest_turn_at: datetime) -> datetime:
    gathered = oldest_turn_at + GATHERING
    return max(gathered, mailbox.sent_at + BETWEEN_MAILS) if mailbox.sent_at else gathered


def send(mailbox: Outlet) -> None:
    player = mailbox.player
    lines, waiting = wording.turn_lines(player, _GAMES_LISTED)
    if lines and (address := mail.address_of(player)):
        subject = lines[0].title if waiting == 1 else f"Your turn in {waiting:,} games"
        outbox.put([mail.message_to(player, address, subject, lines)])
        Outlet.objects.filter(pk=mailbox.pk).update(sent_at=timezone.now())
