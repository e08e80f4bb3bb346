"""Shortcuts that reach a position through the real services."""

from dataclasses import replace
from random import Random

from accounts.models import User
from games.bots import bots_for
from games.models import Game
from games.rules import snapshot, view_of
from games.rules.cards import parse_cards
from games.services import challenges
from games.services.play import submit_move

PASSWORD = "three of a kind"


def make_player(name, **fields):
    return User.objects.create_user(name, password=PASSWORD, **fields)


def invite(challenger, opponent, variant="ricky", turn_seconds=None, **terms):
    terms = challenges.terms_for(variant, turn_seconds=turn_seconds, **terms)
    return challenges.challenge(challenger=challenger, opponent=opponent, terms=terms)


def start_series(challenger, opponent, variant="ricky", **terms):
    series = invite(challenger, opponent, variant, **terms)
    return series if opponent.is_computer else challenges.accept(player=opponent, series_id=series.pk)


def open_games(series):
    return list(Game.objects.filter(series=series, ended_at=None).order_by("number"))


def seated(game):
    """The starter, then the other player."""
    return [seat.player for seat in game.seats.order_by("index")]


def move(game, player, text, **options):
    game.refresh_from_db()
    table = submit_move(player_id=player.pk, game_id=game.pk, version=game.version, text=text, **options)
    game.refresh_from_db()
    return table


def good_move(game, level="medium"):
    """Whose turn it is, and what a computer player would do in their seat."""
    game.refresh_from_db()
    view = view_of(game.load_state(), game.to_move)
    return seated(game)[game.to_move], str(bots_for(game.variant).players[level](view, Random(game.version)))


def play_out(game):
    while not game.ended_at:
        move(game, *good_move(game, "medium" if game.version < 120 else "easy"))
    return game


def rig(game, **fields):
    """Overwrite part of a stored position. The game no longer replays, so `audit` will object."""
    game.refresh_from_db()
    if "hands" in fields:
        fields["hands"] = tuple(parse_cards(hand) for hand in fields["hands"])
    for name in fields.keys() & {"stock", "pile"}:
        fields[name] = parse_cards(fields[name])
    game.snapshot = snapshot.dump(replace(game.load_state(), **fields))
    game.save(update_fields=["snapshot"])
