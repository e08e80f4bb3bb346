"""Handing one mail to the mail server, for a queue that tries again whatever raises."""

import logging
from smtplib import SMTPDataError, SMTPRecipientsRefused, SMTPSenderRefused

from django.core.mail import EmailMessage

logger = logging.getLogger(__name__)

_LOG_IN_FIRST = 530  # like a wrong password, the host can mend it while the mail waits


def send_or_drop(message: EmailMessage) -> None:
    try:
        message.send()
    except (SMTPSenderRefused, SMTPRecipientsRefused, SMTPDataError) as refusal:
        if isinstance(refusal, SMTPRecipientsRefused):
            codes = [code for code, _ in refusal.recipients.values()]
        else:
            codes = [refusal.smtp_code]
        if any(code < 500 or code == _LOG_IN_FIRST for code in codes):
            raise
        advice = " Check GINRICKY_FROM_EMAIL." if isinstance(refusal, SMTPSenderRefused) else ""
        logger.warning("The mail server refused a mail for good (%s), so it was dropped.%s", refusal, advice)
