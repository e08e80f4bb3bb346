"""The computer players make the demo's every move, through the ordinary services."""

from random import Random

from accounts.models import User
from games.bots import bots_for
from games.models import Game
from games.rules import view_of
from games.services import challenges
from games.services.play import play_move
from ledger.models import Series
from ledger.terms import DEFAULT_TURN_SECONDS, Terms

LEVELS = {"demo": "expert", "shark": "expert", "rookie": "medium"}


def terms(variant: str, **chosen: int) -> Terms:
    return challenges.terms_for(variant, turn_seconds=DEFAULT_TURN_SECONDS, **chosen)


def start(challenger: User, opponent: User, variant: str, **chosen: int) -> Series:
    series = challenges.challenge(challenger=challenger, opponent=opponent, terms=terms(variant, **chosen))
    return series if opponent.is_computer else challenges.accept(player=opponent, series_id=series.pk)


def play(series: Series, moves: int = 1000) -> Series:
    """To its end, or until each open game has had this many moves."""
    open_games = Game.objects.filter(series=series, ended_at=None, version__lt=moves).order_by("number")
    while game := open_games.first():
        seat = game.seats.select_related("player").get(index=game.to_move or 0)
        level = seat.player.computer_level or LEVELS.get(seat.player.username, "medium")
        move = bots_for(game.variant).players[level](view_of(game.load_state(), seat.index), Random())
        play_move(player_id=seat.player_id, game_id=game.pk, version=game.version, move=move)
    return series
