"""The computer's seat. A due-time column is the queue, so its games carry on after a restart."""

from contextlib import suppress
from datetime import timedelta
from random import Random

from django.utils import timezone

from games.bots import bots_for
from games.models import Game, Seat
from games.rules import view_of
from games.services.play import make_move
from ginricky.lib.refusals import Conflict

# If the process that claimed a move dies, another takes it after this long.
CLAIM_SECONDS = 5
# How often to look for moves that another process queued.
IDLE_SECONDS = 1.0
_random = Random()


def play_next_due() -> float:
    """Make the most overdue move, if there is one. Answers with the seconds until the next."""
    game = Game.objects.filter(computer_due_at__isnull=False).order_by("computer_due_at").first()
    if game is None or game.computer_due_at is None or game.to_move is None:
        return IDLE_SECONDS
    now = timezone.now()
    if game.computer_due_at > now:
        return min((game.computer_due_at - now).total_seconds(), IDLE_SECONDS)
    unclaimed = Game.objects.filter(pk=game.pk, version=game.version, computer_due_at=game.computer_due_at)
    if unclaimed.update(computer_due_at=now + timedelta(seconds=CLAIM_SECONDS)):
        computer = Seat.objects.select_related("player").get(game=game, index=game.to_move).player
        choose = bots_for(game.variant).players[computer.computer_level]
        move = choose(view_of(game.load_state(), game.to_move), _random)
        with suppress(Conflict):  # its opponent resigned while it thought
            make_move(player_id=computer.pk, game_id=game.pk, version=game.version, move=move)
    return 0
