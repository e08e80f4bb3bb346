"""Closing an account. What the other players rely on stays: the name, the games and the books."""

from contextlib import suppress

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.utils import timezone

from accounts.models import User
from games.services import challenges, stopping
from ginricky.lib.refusals import Conflict
from ledger.models import Series


@transaction.atomic
def close_account(*, player: User) -> None:
    unfinished = Series.objects.of(player).filter(status__in=[Series.Status.INVITED, Series.Status.ACTIVE])
    for series in unfinished.order_by("pk"):
        drop = challenges.withdraw if series.challenger_id == player.pk else challenges.decline
        # Both are tried, since a challenge may be accepted, or a series end, while this runs.
        for leave in (drop, stopping.resign):
            with suppress(Conflict):
                leave(player=player, series_id=series.pk)
    for private in (EmailAddress, Authenticator):
        private.objects.filter(user=player).delete()
    player.api_tokens.all().delete()
    player.notices.all().delete()
    player.set_unusable_password()
    player.email = player.time_zone = player.site_url = ""
    player.is_active = player.is_staff = player.is_superuser = player.wants_email = False
    player.closed_at = timezone.now()
    player.save()
