"""Closing a dispute, and closing by itself one that has nothing left to decide. Callers hold its lock."""

from django.utils import timezone

from accounts.models import User
from games.disputes.events import DisputeSettled
from games.disputes.models import Cause, Dispute, Remedy
from ginricky.lib.events import announce, with_the_change
from ledger.events import PaymentAnswered, PaymentChanged, PaymentRuledOn, PaymentSetAside
from ledger.models import Payment, Series


def close(dispute: Dispute, status: Dispute.Status, cause: str = "") -> None:
    dispute.status, dispute.cause, dispute.closed_at = status, cause, timezone.now()
    dispute.save(update_fields=["status", "cause", "closed_at"])


def settle_overtaken(series: Series, *, by: User) -> None:
    """Call after a ruling on the series or one of its games, which may answer its other disputes."""
    for dispute in Dispute.objects.open().filter(series=series).for_display().order_by("pk"):
        if series.status == Series.Status.VOIDED:
            _settle(dispute, Cause.SERIES_VOIDED, by)
        elif _game_stands_as_asked(dispute):
            _settle(dispute, Cause.GAME_AS_ASKED, by)


def _game_stands_as_asked(dispute: Dispute) -> bool:
    score = dispute.game.score if dispute.game else None
    return score is not None and (score.loser_id, score.points) == (dispute.loser_id, dispute.points)


@with_the_change(PaymentAnswered, PaymentRuledOn, PaymentSetAside)
def _payment_changed(event: PaymentChanged) -> None:
    dispute = Dispute.objects.open().about(event.payment).for_display().first()
    if dispute and (cause := _cause_in(event, dispute)):
        _settle(dispute, cause, event.by)


def _cause_in(event: PaymentChanged, dispute: Dispute) -> Cause | None:
    if isinstance(event, PaymentSetAside):
        return Cause.RECORDED_TWICE
    match event.payment.status:
        case Payment.Status.CONFIRMED if dispute.remedy == Remedy.COUNT_PAYMENT:
            return Cause.PAYMENT_BOOKED
        case Payment.Status.WITHDRAWN:
            return Cause.PAYMENT_WITHDRAWN
        case Payment.Status.REVERSED:
            return Cause.PAYMENT_REVERSED
    return None


def _settle(dispute: Dispute, cause: Cause, by: User) -> None:
    close(dispute, Dispute.Status.SETTLED, cause)
    announce(DisputeSettled(dispute, by))
