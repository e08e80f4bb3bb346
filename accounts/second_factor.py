"""An authenticator app and its recovery codes: the forms, and removing one that is lost."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.core import context
from allauth.mfa.base.forms import AuthenticateForm, ReauthenticateForm
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.conf import settings
from django.db import transaction
from django.urls import reverse

from accounts.models import Notice, User
from accounts.notifications.inbox import notify
from accounts.notifications.mail import address_of

_SECRET = "second_factor_secret"


class _AsksForCode(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].label = "Code"
        self.fields["code"].widget.attrs = {"autocomplete": "one-time-code", "inputmode": "numeric"}


class SetUpForm(_AsksForCode, ActivateTOTPForm):
    """Keeps its secret until it is in use: a phone may reload the page while the app is open."""

    secret: str

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.secret = context.request.session.setdefault(_SECRET, self.secret)


class CodeForm(_AsksForCode, AuthenticateForm): ...


class CodeAgainForm(_AsksForCode, ReauthenticateForm): ...


def forget_secret(request: Any, **kwargs: Any) -> None:
    request.session.pop(_SECRET, None)


@transaction.atomic
def remove(*, player: User, by: str) -> bool:
    """Returns whether there was one. The player is told, in words that start with `by`."""
    if not Authenticator.objects.filter(user=player).delete()[0]:
        return False
    text = f"{by} removed your second factor. Your password alone now logs you in."
    notify(player, Notice.Kind.ACCOUNT, text, reverse("mfa_index"))
    if settings.HAS_MAIL and (address := address_of(player)):
        mail = get_adapter().render_mail("mfa/email/removed", address, {"user": player, "text": text})
        transaction.on_commit(mail.send, robust=True)
    return True
