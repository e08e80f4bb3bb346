"""Closing an account. What the other players rely on stays: the name, the games and the books."""

from collections import Counter
from dataclasses import dataclass
from hashlib import sha256

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.utils import timezone

from accounts.events import AccountClosed
from accounts.models import User
from games import rules
from games.models import Seat
from games.rules.moves import Action
from games.services import challenges, stopping
from ginricky.lib.events import announce
from ginricky.lib.refusals import Conflict
from ginricky.lib.words import counted
from ledger.balances import balances_of
from ledger.locks import lock_players
from ledger.models import Payment, Series


@dataclass(frozen=True)
class Parting:
    """The balance with one opponent, now and after closing. Positive means that they owe this player."""

    opponent: User
    now: int
    after: int


def partings_of(player: User) -> list[Parting]:
    """Returns one for everyone with whom money is open, or would be. It reads only the player's own hands."""
    now, lost = dict(balances_of(player)), Counter[User]()
    playing = Seat.objects.filter(
        player=player, stage=Seat.Stage.PLAYING, game__series__cents_per_point__gt=0
    )
    for seat in playing.select_related("game__series", "opponent"):
        outcome = rules.play(seat.game.load_state(), seat.index, rules.Move(Action.RESIGN)).outcome
        assert outcome
        lost[seat.opponent] += sum(outcome.points) * seat.game.series.cents_per_point
    partings = [Parting(other, now.get(other, 0), now.get(other, 0) - lost[other]) for other in {*now, *lost}]
    return sorted(
        (each for each in partings if each.now or each.after), key=lambda each: each.opponent.name_key
    )


def stamp_of(partings: list[Parting]) -> str:
    """Sent back with the confirmation, so that nobody leaves owing anything but what they were shown."""
    return sha256(repr([(each.opponent.pk, each.after) for each in partings]).encode()).hexdigest()[:32]


@transaction.atomic
def close_account(*, player: User, stamp: str | None = None) -> None:
    # From here on nobody can pay, challenge or accept this player, and then no game of theirs can move.
    lock_players(player)
    unfinished = Series.objects.of(player).filter(status__in=[Series.Status.INVITED, Series.Status.ACTIVE])
    locked = list(unfinished.select_for_update(no_key=True).order_by("pk"))
    if waiting := Payment.objects.filter(receiver=player).pending().count():
        raise Conflict(f"Your account is still open: first answer the {counted(waiting, 'payment')} to you.")
    if stamp is not None and stamp != stamp_of(partings_of(player)):
        raise Conflict("What would be owed has changed, so your account is still open. Check it again.")
    for series in locked:
        _leave(player, series)
    _erase(player)
    announce(AccountClosed(player))


def _leave(player: User, series: Series) -> None:
    if series.status == Series.Status.ACTIVE:
        stopping.resign(player=player, series_id=series.pk)
    elif series.challenger_id == player.pk:
        challenges.withdraw(player=player, series_id=series.pk)
    else:
        challenges.decline(player=player, series_id=series.pk)


def _erase(player: User) -> None:
    for private in (EmailAddress, Authenticator):
        private.objects.filter(user=player).delete()
    player.api_tokens.all().delete()
    player.notices.all().delete()
    player.absences.all().delete()
    player.back_on = player.away_until = None
    player.set_unusable_password()
    player.email = player.time_zone = player.site_url = ""
    player.is_active = player.is_staff = player.is_superuser = player.wants_email = False
    player.closed_at = timezone.now()
    player.save()
