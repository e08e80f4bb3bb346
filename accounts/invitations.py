"""Signing up by invitation. Opening an invitation's link leaves it in the visitor's session."""

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import Invitation, User
from ginricky.lib.refusals import Conflict


def hold(request: HttpRequest, invitation: Invitation) -> None:
    request.session["invitation"] = invitation.token


def hold_challenge(request: HttpRequest, *, token: str, challenger: User) -> None:
    """A player's challenge link is an invitation too."""
    if settings.INVITE_ONLY:
        details = {"made_by": challenger, "note": "A challenge link"}
        hold(request, Invitation.objects.get_or_create(token=token, defaults=details)[0])


def may_sign_up(request: HttpRequest) -> bool:
    return not settings.INVITE_ONLY or _held(request).exists()


def use_up(request: HttpRequest, player: User) -> None:
    if settings.INVITE_ONLY and not _held(request).update(used_by=player):
        raise Conflict("Someone has just used that invitation. Ask for a new one.")


def _held(request: HttpRequest) -> QuerySet[Invitation]:
    return Invitation.objects.filter(token=request.session.get("invitation", ""), used_by=None)
