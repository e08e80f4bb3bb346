"""What a player changes about their own place at a table, without making a move."""

from django.db import transaction

from games.models import Seat
from games.rules.cards import UnreadableCard
from games.services.locking import LockedGame, lock_game
from games.table import hand_order
from ginricky.lib import limits
from ginricky.lib.refusals import Code, Refused, throttle


@transaction.atomic
def order_hand(*, player_id: int, game_id: int, order: str) -> LockedGame:
    throttle(limits.MOVES, player_id)
    # Locked, so that a table pushed by the opponent's move cannot carry the old order past this one.
    locked = lock_game(game_id)
    seat = locked.seat_of(player_id)
    try:
        seat.hand_order = hand_order.parse(order, locked.state.hands[seat.index])
    except UnreadableCard as error:
        raise Refused(f"{error}.", code=Code.UNREADABLE) from None
    seat.save(update_fields=["hand_order"])
    return locked


def put_away(*, player_id: int, game_id: int) -> None:
    Seat.objects.filter(player=player_id, game=game_id, stage=Seat.Stage.RESULT).update(
        stage=Seat.Stage.PUT_AWAY
    )
