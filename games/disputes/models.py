from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from ledger.models import Payment, Series


class Dispute(models.Model):
    """About one game (with its series), a whole series, or a payment."""

    class Status(models.TextChoices):
        OPEN = "open"
        WITHDRAWN = "withdrawn"
        CONCEDED = "conceded"
        RULED = "ruled"

    raised_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    against = models.ForeignKey(User, models.PROTECT, related_name="+")
    series = models.ForeignKey(Series, models.PROTECT, related_name="disputes", null=True)
    game = models.ForeignKey("games.Game", models.PROTECT, related_name="disputes", null=True)
    payment = models.ForeignKey(Payment, models.PROTECT, related_name="disputes", null=True)
    reason = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Dispute {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("dispute", args=[self.pk])
