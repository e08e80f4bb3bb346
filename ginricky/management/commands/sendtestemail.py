"""Django's own, but a failure names the setting and how it connected."""

from typing import Any

from django.conf import settings
from django.core.management.commands import sendtestemail


class Command(sendtestemail.Command):
    def handle(self, *args: Any, **options: Any) -> None:
        try:
            super().handle(*args, **options)
        except OSError as error:
            if not settings.EMAIL_HOST:  # the mail was to go to a file
                raise
            way = "TLS" if settings.EMAIL_USE_SSL else "STARTTLS" if settings.EMAIL_USE_TLS else "plain SMTP"
            raise SystemExit(
                f"The mail was not sent through EMAIL_URL, by {way} to {settings.EMAIL_HOST} "
                f"on port {settings.EMAIL_PORT}: {' '.join(str(error).split())}"
            ) from None
