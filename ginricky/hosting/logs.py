"""Logs and error mail that say where something failed, and never with which values.

A path may hold a reset or invitation token, and an exception's text a hand or a whole database row. So
a request is named by its route, an exception by its type and stack, and nothing else is read at all.
"""

import logging
import re
import time
import traceback
from contextlib import suppress
from smtplib import SMTPRecipientsRefused, SMTPResponseException
from threading import Lock, Thread

from django.core.exceptions import DisallowedHost, SuspiciousOperation
from django.core.mail import mail_admins
from django.http import HttpRequest
from django.template import TemplateDoesNotExist, TemplateSyntaxError
from django.urls import Resolver404, resolve
from redis import RedisError

from ginricky.lib.outages import STORE_ERRORS, causes, is_from_postgresql, outage_behind

logger = logging.getLogger(__name__)

OUR_PACKAGES = ("ginricky", "games", "ledger", "accounts")
# Their messages are made of names from the code.
HARMLESS = (AttributeError, ImportError, NameError, TemplateDoesNotExist, TemplateSyntaxError)


def describe(error: BaseException) -> str:
    detail = ""
    if isinstance(error, (*STORE_ERRORS, *HARMLESS)) or outage_behind(error) is error:
        detail = str(error).partition("\n")[0]  # PostgreSQL quotes rows from the second line on
    elif is_from_postgresql(error):
        detail = error.diag.constraint_name or error.diag.column_name or ""
    elif isinstance(error, SMTPResponseException):  # its words may quote an address
        detail = str(error.smtp_code)
    elif isinstance(error, SMTPRecipientsRefused):
        detail = " ".join(str(code) for code, _ in error.recipients.values())
    elif isinstance(error, OSError):
        detail = error.strerror or ""
    name = type(error).__name__
    return f"{name}: {' '.join(detail.split())}" if detail else name


def route_of(path: str) -> str:
    """Returns `/invite/<slug:token>/` for an invitation's path."""
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "(another path)"


def _error_of(record: logging.LogRecord) -> BaseException | None:
    candidates = [record.exc_info and record.exc_info[1], *(record.args or ())]
    return next((error for error in candidates if isinstance(error, BaseException)), None)


def _headline(record: logging.LogRecord) -> str:
    error = _error_of(record)
    if outage := outage_behind(error):
        return f"{'Redis' if isinstance(outage, RedisError) else 'The database'} failed: {describe(outage)}"
    if isinstance(error, DisallowedHost):
        return "A request named a host that is not this site's. If it should be, set GINRICKY_URL."
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        return f"{request.method} {route_of(request.path_info)} failed" + (
            f": {describe(error)}" if error else ""
        )
    is_ours = record.name.partition(".")[0] in OUR_PACKAGES
    values = tuple(_safe_to_show(value, is_ours) for value in record.args or ())
    text = str(record.msg)
    with suppress(TypeError, ValueError):
        text = text % values if values else text
    # asyncio writes a failed call's arguments into the message itself.
    return text if is_ours else re.split(r"[\n(<]", text)[0]


def _safe_to_show(value: object, is_ours: bool) -> object:
    if isinstance(value, BaseException):
        return describe(value)
    return value if is_ours or isinstance(value, int | float) else "…"


def _is_bug(error: BaseException | None) -> bool:
    return bool(error) and not outage_behind(error) and not isinstance(error, SuspiciousOperation)


class Discreet(logging.Formatter):
    def __init__(self, with_values: bool = False) -> None:
        super().__init__()
        self.with_values = with_values

    def format(self, record: logging.LogRecord) -> str:
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {_headline(record)}\n"]
        if record.exc_info and _is_bug(record.exc_info[1]):
            for error in reversed(list(causes(record.exc_info[1]))):
                lines += ["Traceback (most recent call last):\n", *traceback.format_tb(error.__traceback__)]
                lines += (
                    traceback.format_exception_only(error) if self.with_values else describe(error) + "\n"
                )
        return "".join(lines).rstrip()


class Repeats(logging.Filter):
    """Lets each kind of trouble through once in `seconds`, however many players run into it."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.quiet_until: dict[object, float] = {}
        self.lock = Lock()

    def filter(self, record: logging.LogRecord) -> bool:
        error = _error_of(record)
        kind: object
        if outage := outage_behind(error):
            kind = isinstance(outage, RedisError)
        elif error:
            kind = (
                type(error),
                *[(f.f_code, line) for f, line in traceback.walk_tb(error.__traceback__)][-3:],
            )
        elif getattr(record, "status_code", None) == 503:
            return False  # an outage that its view has already dealt with
        else:
            kind = (record.pathname, record.lineno)
        with self.lock:
            if (now := time.monotonic()) < self.quiet_until.get(kind, 0):
                return False
            self.quiet_until[kind] = now + self.seconds
        return True


class ErrorMail(logging.Handler):
    """Django's own handler would add the request, the settings and every frame's variables."""

    def emit(self, record: logging.LogRecord) -> None:
        if not isinstance(_error_of(record), SuspiciousOperation):
            subject = " ".join(_headline(record).split())[:150]
            # In a thread, since this may be the event loop.
            Thread(target=self._send, args=(subject, self.format(record)), daemon=True).start()

    def _send(self, subject: str, text: str) -> None:
        try:
            mail_admins(subject, text)
        except OSError as error:
            logger.warning("An error mail was not sent: %s", error)
