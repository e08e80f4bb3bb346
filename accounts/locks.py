"""Players' locks come before any other, in order of id. A move takes none."""

from django.db import connection

from accounts.models import User

_PLAYERS = 0x706C79  # any number, as long as every process uses the same


def lock_players(*players: User | None) -> None:
    """Payments, challenges, messages and closing an account queue here. Reads again who is still active."""
    people = {player.pk: player for player in players if player and not player.is_computer}
    # Not their rows, which a game's end updates in no fixed order. SQLite has one writer anyway.
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            for pk in sorted(people):
                cursor.execute("SELECT pg_advisory_xact_lock(%s, %s)", [_PLAYERS, pk])
    for pk, *standing in User.objects.filter(pk__in=people).values_list("pk", "is_active", "closed_at"):
        people[pk].is_active, people[pk].closed_at = standing  # type: ignore[assignment]
