from dataclasses import dataclass

from accounts.models import User
from ledger.collecting.models import Reminder


@dataclass(frozen=True)
class ReminderSent:
    reminder: Reminder


@dataclass(frozen=True)
class WayToPayChanged:
    player: User
