"""Questions between players, sorted by who has to answer."""

from django.db.models import Q

from accounts.models import User
from games.selectors import offers_for
from games.sheets.pad import Pad
from ledger.models import Netting, Payment, Series, Sheet
from ledger.nettings.reading import Reading


def asked_of(player: User) -> list[Series | Pad | Reading | Payment]:
    """Returns the offers, sheets, nettings and payments that wait for this player's answer."""
    offers = [series for series in offers_for(player) if not _is_from(player, series)]
    sheets = _pads(
        player,
        Q(opponent=player, status=Sheet.Status.PENDING) | Q(keeper=player, status=Sheet.Status.RETURNED),
    )
    nettings = Netting.objects.waiting_for(player).select_related("proposed_by").order_by("pk")
    return [
        *offers,
        *sheets,
        *(Reading(each, player) for each in nettings),
        *Payment.objects.filter(receiver=player).pending(),
    ]


def sent_by(player: User) -> list[Series | Pad]:
    """Returns the player's own that wait for others, and the sheets that they are keeping."""
    sheets = _pads(player, Q(keeper=player, status__in=[Sheet.Status.OPEN, Sheet.Status.PENDING]))
    return [*(series for series in offers_for(player) if _is_from(player, series)), *sheets]


def _pads(player: User, which: Q) -> list[Pad]:
    sheets = Sheet.objects.filter(which).with_players().defer("undo").order_by("-pk")
    return [Pad(sheet, player) for sheet in sheets]


def _is_from(player: User, series: Series) -> bool:
    return player.pk == (series.stop_offered_by_id or series.challenger_id)
