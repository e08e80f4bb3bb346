"""Who is told of a thread: one line in the inbox for each, and news for open pages."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.text import Truncator

from accounts.chat import events
from accounts.chat.models import Message
from accounts.models import Notice, User
from accounts.notifications.inbox import InboxChanged, mark_read, notify
from ginricky.lib import news
from ginricky.lib.events import after_commit, announce, with_the_change
from ginricky.lib.news import Topic

_QUOTED_CHARACTERS = 120


@with_the_change(events.MessageSent)
def _replace_the_line(event: events.MessageSent) -> None:
    message = event.message
    if not message.is_unread:  # muted
        return
    sender, recipient = message.sender, message.recipient
    count = Message.objects.unread_by(recipient).filter(sender=sender).count()
    who = sender.username if count == 1 else f"{sender} ({count:,} messages)"
    words = Truncator(" ".join([*message.text.split(), message.reaction]).strip()).chars(_QUOTED_CHARACTERS)
    _lines_from(sender).filter(player=recipient).delete()
    notify(recipient, Notice.Kind.MESSAGE, f"{who}: {words}", _thread_url(sender))


@with_the_change(events.ThreadRead)
def _no_longer_waits(event: events.ThreadRead) -> None:
    mark_read(event.player, kind=Notice.Kind.MESSAGE, url=_thread_url(event.other))


@with_the_change(events.MessagesErased)
def _erase_the_quotes(event: events.MessagesErased) -> None:
    _lines_from(event.sender).filter(player__in=event.partner_ids).delete()
    for player_id in event.partner_ids:
        announce(InboxChanged(player_id))


@after_commit(events.MessageSent)
def _sent(event: events.MessageSent) -> None:
    news.tell([Topic.CHAT], event.message.sender_id, event.message.recipient_id)


@after_commit(events.SideChanged)
def _side_changed(event: events.SideChanged) -> None:
    # Nothing tells the other player of being read or muted.
    other_id = event.other.pk if isinstance(event, events.BlockChanged) else None
    news.tell([Topic.CHAT], event.player.pk, other_id)


@after_commit(events.MessagesErased)
def _erased(event: events.MessagesErased) -> None:
    news.tell([Topic.CHAT], *event.partner_ids)


def _lines_from(sender: User) -> QuerySet[Notice]:
    return Notice.objects.filter(kind=Notice.Kind.MESSAGE, url=_thread_url(sender))


def _thread_url(other: User) -> str:
    return reverse("thread", args=[other.pk])
