from datetime import datetime, timedelta

from django.db import models

from accounts.models import User
from ginricky.lib import limits


class WayToPay(models.Model):
    """How a player likes to be paid, in their own words. Only those who owe them see it."""

    player = models.OneToOneField(User, models.CASCADE, related_name="+")
    text = models.TextField()

    class Meta:
        default_permissions = ()


class Reminder(models.Model):
    """The latest that one player sent to another."""

    creditor = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    debtor = models.ForeignKey(User, models.CASCADE, related_name="+")
    cents = models.PositiveBigIntegerField()
    sent_at = models.DateTimeField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["creditor", "debtor"], name="one_reminder_for_a_pair")]

    @property
    def next_at(self) -> datetime:
        return self.sent_at + timedelta(hours=limits.MONEY_REMINDER_HOURS)
