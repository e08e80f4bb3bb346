"""Questions between players, sorted by who has to answer."""

from accounts.models import User
from games.selectors import offers_for
from ledger.models import Payment, Series


def asked_of(player: User) -> list[Series | Payment]:
    """Returns the challenges, offers to stop and payments that wait for this player's answer."""
    offers = [series for series in offers_for(player) if not _is_from(player, series)]
    return [*offers, *Payment.objects.filter(receiver=player).pending()]


def sent_by(player: User) -> list[Series]:
    return [series for series in offers_for(player) if _is_from(player, series)]


def _is_from(player: User, series: Series) -> bool:
    return player.pk == (series.stop_offered_by_id or series.challenger_id)
