"""A player's email addresses: one, or two while a change waits to be confirmed."""

from typing import NamedTuple

from allauth.account.models import EmailAddress

from accounts.models import User


class Address(NamedTuple):
    email: str
    confirmed: bool


def addresses_of(player: User) -> list[Address]:
    """Returns the confirmed one first."""
    rows = EmailAddress.objects.filter(user=player).order_by("-verified", "pk")
    if found := [Address(row.email, row.verified) for row in rows]:
        return found
    return [Address(player.email, False)] if player.email else []  # as `createsuperuser` leaves it
