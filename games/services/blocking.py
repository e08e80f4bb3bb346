"""Blocking a player ends the challenges that wait between the two. Their running series go on."""

from accounts.chat.events import Blocked
from games.services import challenges
from ginricky.lib.events import with_the_change
from ledger.models import Series


@with_the_change(Blocked)
def _end_challenges(event: Blocked) -> None:
    waiting = Series.objects.between(event.player, event.other).filter(status=Series.Status.INVITED)
    for series in waiting.select_for_update(no_key=True).order_by("pk"):
        end = challenges.withdraw if series.challenger_id == event.player.pk else challenges.decline
        end(player=event.player, series_id=series.pk)
