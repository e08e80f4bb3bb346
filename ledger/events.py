"""What happens in the books, as announced through ginricky.lib.events."""

from dataclasses import dataclass

from django.db.models import QuerySet

from accounts.models import User
from ledger.models import Netting, Payment, Score, Series, Sheet


@dataclass(frozen=True)
class OfferChanged:
    """A challenge or an offer to stop was made or answered."""

    series: Series
    by: User


class ChallengeSent(OfferChanged): ...


class ChallengeAccepted(OfferChanged): ...


class ChallengeDeclined(OfferChanged): ...


class ChallengeWithdrawn(OfferChanged): ...


class StopOffered(OfferChanged): ...


class PlayedOn(OfferChanged): ...


@dataclass(frozen=True)
class SeriesAdvanced:
    """It started, or its totals or its games changed."""

    series: Series


class SeriesEnded(SeriesAdvanced):
    """Its last game is over, or it was voided while it ran."""


@dataclass(frozen=True)
class ScoreCorrected:
    series: Series
    scores: QuerySet[Score]  # the new ones: several when a whole series is voided


@dataclass(frozen=True)
class PaymentChanged:
    payment: Payment
    by: User


class PaymentRecorded(PaymentChanged): ...


class PaymentAnswered(PaymentChanged):
    """Confirmed, declined or withdrawn."""


class PaymentRuledOn(PaymentChanged):
    """Counted or reversed, to settle a dispute."""


@dataclass(frozen=True)
class PaymentSetAside(PaymentChanged):
    """It is the same real payment as another, which is booked."""

    same_as: Payment
    in_a_dispute: bool


@dataclass(frozen=True)
class SheetChanged:
    sheet: Sheet
    by: User


class SheetHandedIn(SheetChanged): ...


class SheetTakenBack(SheetChanged):
    """By its keeper, before it was answered."""


class SheetReturned(SheetChanged): ...


class SheetDiscarded(SheetChanged):
    """By its keeper, or because either player closed their account."""


class SheetConfirmed(SheetChanged):
    """`sheet.series` is booked and ended. SeriesAdvanced is announced for it too, but not SeriesEnded."""


@dataclass(frozen=True)
class NettingChanged:
    netting: Netting
    by: User | None = None


class NettingProposed(NettingChanged): ...


class NettingAgreed(NettingChanged): ...


class NettingBooked(NettingChanged): ...


class NettingDeclined(NettingChanged): ...


class NettingLapsed(NettingChanged): ...
