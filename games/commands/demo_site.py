"""Fills an empty site. The computer players make every move, through the ordinary services."""

from random import Random
from uuid import uuid4

from django.db import transaction

from accounts.models import User
from games.bots import bots_for
from games.disputes import services as disputes
from games.disputes.models import Remedy
from games.disputes.remedies import Proposal
from games.models import Game, Seat
from games.rules import view_of
from games.services import challenges
from games.services.play import play_move
from ledger import payments
from ledger.balances import balance_between
from ledger.models import Series
from ledger.terms import DEFAULT_TURN_SECONDS, Terms

LEVELS = {"demo": "expert", "shark": "expert", "rookie": "medium"}


@transaction.atomic
def populate(password: str) -> dict[str, str]:
    """Returns the names to log in with, by role."""
    you, shark, rookie = (User.objects.create_user(name, password=password) for name in LEVELS)
    admin = User.objects.create_superuser("admin", password=password)

    against_shark = _play(_start(you, shark, "ricky", concurrent_games=3, cents_per_point=25))
    _play(_start(rookie, you, "ricky", concurrent_games=2, cents_per_point=10))
    _play(_start(you, rookie, "rummy", cents_per_point=200))
    _play(_start(you, User.objects.computer("medium"), "rummy", deals=1))
    Seat.objects.update(stage=Seat.Stage.PUT_AWAY)
    _play(_start(shark, you, "ricky", concurrent_games=2, cents_per_point=25), moves=6)
    _play(_start(rookie, you, "rummy", cents_per_point=100), moves=4)
    challenges.challenge(challenger=rookie, opponent=you, terms=_terms("ricky", cents_per_point=5))

    _pay(you, shark, "Cash, after dinner", confirmed=True)
    _pay(you, rookie, "Bank transfer", confirmed=False)
    game = against_shark.games.filter(score__loser__isnull=False).latest("score__points")
    assert game.score
    assert game.score.loser
    dispute = disputes.raise_dispute(
        player=game.score.loser,
        subject=game,
        proposal=Proposal(Remedy.VOID_GAME),
        reason="We agreed that this one was only a warm-up.",
    )
    disputes.reply(player=dispute.against, dispute_id=dispute.pk, text="That was the game before it.")
    return {"Player": you.username, "Admin": admin.username}


def _terms(variant: str, **chosen: int) -> Terms:
    return challenges.terms_for(variant, turn_seconds=DEFAULT_TURN_SECONDS, **chosen)


def _start(challenger: User, opponent: User, variant: str, **chosen: int) -> Series:
    series = challenges.challenge(challenger=challenger, opponent=opponent, terms=_terms(variant, **chosen))
    return series if opponent.is_computer else challenges.accept(player=opponent, series_id=series.pk)


def _play(series: Series, moves: int = 1000) -> Series:
    """To its end, or until each open game has had this many moves."""
    open_games = Game.objects.filter(series=series, ended_at=None, version__lt=moves).order_by("number")
    while game := open_games.first():
        seat = game.seats.select_related("player").get(index=game.to_move or 0)
        choose = bots_for(game.variant).players[seat.player.computer_level or LEVELS[seat.player.username]]
        move = choose(view_of(game.load_state(), seat.index), Random())
        play_move(player_id=seat.player_id, game_id=game.pk, version=game.version, move=move)
    return series


def _pay(player: User, other: User, note: str, *, confirmed: bool) -> None:
    """Whoever owes pays about half."""
    owed = balance_between(player, other)
    payer, receiver = (other, player) if owed > 0 else (player, other)
    cents = max(abs(owed) // 200, 1) * 100
    payment = payments.record(
        player=payer, other=receiver, player_paid=True, cents=cents, note=note, request_key=uuid4()
    )
    if confirmed:
        payments.confirm(player=receiver, payment_id=payment.pk)
