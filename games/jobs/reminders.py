"""Warns a player, once a turn, that their time is about to run out."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import Notice
from accounts.notifications.inbox import notify
from games.models import Game, Seat
from games.rules import VARIANTS
from ledger.terms import DAY

WARNING_HOURS = 6
IDLE_SECONDS = 60.0
BATCH = 100


def remind_next_due() -> float:
    """Only in games with a day or more a turn. Answers with the seconds until it should look again."""
    now = timezone.now()
    running_out = Game.objects.filter(
        deadline__range=(now, now + timedelta(hours=WARNING_HOURS)), series__turn_seconds__gte=DAY
    )
    games = list(running_out.exclude(reminded_of=F("deadline")).defer("secret", "snapshot")[:BATCH])
    for game in games:
        _remind(game)
    return 0 if len(games) == BATCH else IDLE_SECONDS


@transaction.atomic
def _remind(game: Game) -> None:
    unclaimed = Game.objects.filter(pk=game.pk, deadline=game.deadline).exclude(reminded_of=game.deadline)
    if unclaimed.update(reminded_of=game.deadline):
        seat = Seat.objects.select_related("player", "opponent").get(game=game, index=game.to_move or 0)
        text = (
            f"Your turn against {seat.opponent} is running out: "
            f"under {WARNING_HOURS} hours are left in {VARIANTS[game.variant].title} game {game.number}."
        )
        notify(seat.player, Notice.Kind.TURN, text, game.get_absolute_url())
