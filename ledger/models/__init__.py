"""The books. Scores, entries and payments' steps never change: triggers in the database refuse it."""

from ledger.models.entries import Entry
from ledger.models.payments import Payment, PaymentQuerySet, PaymentStep
from ledger.models.series import Score, Series, SeriesQuerySet

__all__ = ["Entry", "Payment", "PaymentQuerySet", "PaymentStep", "Score", "Series", "SeriesQuerySet"]
