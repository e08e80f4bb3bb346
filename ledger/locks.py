"""Locks are taken in one order: players by id, then a payment, or series by id. A move takes no player's."""

from django.db import connection
from django.shortcuts import get_object_or_404

from accounts.models import User
from ledger.models import Payment

_PLAYERS = 0x706C79  # any number, as long as every process uses the same


def lock_players(*players: User | None) -> None:
    """Payments, challenges and the closing of an account queue here. Reads again who is still active."""
    people = {player.pk: player for player in players if player and not player.is_computer}
    # Not their rows, which a game's end updates in no fixed order. SQLite has one writer anyway.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for pk in sorted(people):
                cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_PLAYERS, pk])
    for pk, *standing in User.objects.filter(pk__in=people).values_list("pk", "is_active", "closed_at"):
        people[pk].is_active, people[pk].closed_at = standing  # type: ignore[assignment]


def lock_payment(payment_id: int) -> Payment:
    """Returns the payment as it is now. Its players' locks hold all their payments still."""
    payment = get_object_or_404(Payment.objects.with_players(), pk=payment_id)
    lock_players(payment.payer, payment.receiver)
    payment.refresh_from_db(fields=["status", "answered_at"])
    return payment
