from django.db import models
from django.utils import timezone


class OutgoingMail(models.Model):
    """Written by a request. It may hold a reset link, so no page shows it, and sending deletes it."""

    parts = models.JSONField()  # the arguments of an EmailMultiAlternatives
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()
