"""What happens in a thread, as announced through ginricky.lib.events."""

from dataclasses import dataclass

from accounts.chat.models import Message
from accounts.models import User


@dataclass(frozen=True)
class MessageSent:
    message: Message


@dataclass(frozen=True)
class SideChanged:
    """`player` did something to their own side of the thread with `other`."""

    player: User
    other: User


class ThreadRead(SideChanged):
    """Nothing in it is unread any more."""


class BlockChanged(SideChanged): ...


class Blocked(BlockChanged):
    """Whatever waits for an answer between the two should end `with_the_change`."""


@dataclass(frozen=True)
class MessagesErased:
    sender: User
    partner_ids: frozenset[int]  # everyone who has a thread with them
