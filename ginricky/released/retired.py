"""Released functions that the site no longer needs, each as a thin wrapper over its successor."""

from django.db import transaction

from accounts.models import User
from accounts.notifications import mail
from games.jobs import computer, reminders
from games.live import pushes
from games.models import Seat
from games.rules import Move
from games.selectors import as_tables, seats_of
from games.services import play
from games.services.events import GameChanged
from games.services.locking import LockedGame
from games.services.seats import order_hand
from games.table.tables import Table, table_of
from ginricky.lib import events, news
from ledger.models import Series


def cents_won(series: Series, player: User) -> int:
    return series.cents_won_by(player)


def submit_move(*, player_id: int, game_id: int, version: int, text: str, stop_series: bool = False) -> Table:
    position = play.play_sent_move(
        player_id=player_id, game_id=game_id, version=version, text=text, stop_series=stop_series
    )
    return pushes.table_at(position, player_id)


def make_move(*, player_id: int, game_id: int, version: int, move: Move, stop_series: bool = False) -> Table:
    position = play.play_move(
        player_id=player_id, game_id=game_id, version=version, move=move, stop_series=stop_series
    )
    return pushes.table_at(position, player_id)


def arrange(*, player_id: int, game_id: int, order: str) -> Table:
    return pushes.table_at(order_hand(player_id=player_id, game_id=game_id, order=order), player_id)


def push_tables(locked: LockedGame) -> list[Table]:
    events.announce(GameChanged(locked))
    return [table_of(locked.series, seat, locked.state) for seat in locked.seats]


def announce(*player_ids: int | None) -> None:
    transaction.on_commit(lambda: news.tell(list(news.Topic), *player_ids))


def home_tables(player: User) -> list[Table]:
    """Returns games that wait for the player, then fresh results, then the other open games."""
    seats = seats_of(player.pk)
    playing = as_tables(seats.filter(stage=Seat.Stage.PLAYING).order_by("game"))
    results = as_tables(seats.filter(stage=Seat.Stage.RESULT).order_by("-game")[:RESULTS_ON_HOME])
    return sorted(playing + results, key=lambda table: (not table.view.your_turn, not table.view.outcome))


def play_next_due() -> float:
    return computer.QUEUE.run_next()


def send_next_due() -> float:
    return mail.QUEUE.run_next()


def remind_next_due() -> float:
    for _ in range(REMINDER_BATCH):
        if wait := reminders.QUEUE.run_next():
            return wait
    return 0


REMINDER_BATCH = 100
RESULTS_ON_HOME = 10
LOOPS = [(queue.run_next, queue.has_work) for queue in (computer.QUEUE, reminders.QUEUE, mail.QUEUE)]
