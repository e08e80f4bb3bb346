"""A long history: 100 games that are really played, then copied with all their moves, scores and entries."""

from django.db import connection, transaction
from django.db.models import Model

from accounts.models import User
from games.disputes.models import Dispute
from games.models import Game, LoggedMove, Seat
from games.rules import Move
from games.services.play import play_move
from ledger.models import Entry, Score, Series
from tests.support import dispute, good_move, open_games, start_series

SEED_GAMES, GAMES_A_SERIES = 100, 10
MODELS: list[type[Model]] = [Series, Score, Entry, Game, Seat, LoggedMove, Dispute]


class Past:
    """Make it on an empty site, before any other game."""

    @transaction.atomic
    def __init__(self, player: User, opponent: User, seed_games: int = SEED_GAMES) -> None:
        self.seed_games = seed_games
        for _ in range(seed_games // GAMES_A_SERIES):
            series = start_series(
                player, opponent, point_stop=0, concurrent_games=GAMES_A_SERIES, cents_per_point=5
            )
            for game in open_games(series):
                play_until_decided(game)
            dispute(player, series, "void_series")
        Seat.objects.update(stage=Seat.Stage.PUT_AWAY)
        self.sizes = {model: model._default_manager.count() for model in MODELS}

    @transaction.atomic
    def grow_to(self, games: int) -> None:
        """Copies take ids above every row that exists, so games may have been dealt in between."""
        copies = (games - Game.objects.exclude(ended_at=None).count()) // self.seed_games
        tops = {model: model._default_manager.latest("pk").pk for model in MODELS}
        for model in MODELS:
            fields = model._meta.concrete_fields
            values = []
            for field in fields:
                target = model if field.primary_key else field.related_model
                shift = f" + {tops[target]} + copy * {self.sizes[target]}" if target in tops else ""
                values.append(f'"{field.column}"{shift}')
            table, columns = model._meta.db_table, ", ".join(f'"{field.column}"' for field in fields)
            connection.cursor().execute(
                "WITH RECURSIVE copies(copy) AS "
                f"(SELECT 0 UNION ALL SELECT copy + 1 FROM copies WHERE copy + 1 < {copies}) "
                f"INSERT INTO {table} ({columns}) SELECT {', '.join(values)} FROM copies CROSS JOIN {table} "
                f"WHERE id <= {self.sizes[model]}"
            )
        assert Game.objects.exclude(ended_at=None).count() == games


def play_until_decided(game: Game) -> None:
    """A drawn game would be replaced, and the count be off."""
    while not game.ended_at:
        player, text = good_move(game)
        play_move(
            player_id=player.pk,
            game_id=game.pk,
            version=game.version,
            move=Move.parse(text if game.version < 100 else "resign"),
        )
        game.refresh_from_db()
