"""Computer players: a seat's view in, a move out."""

from importlib import import_module

from games.bots.advice import LEVELS, Advice, Bots

__all__ = ["LEVELS", "Advice", "Bots", "bots_for"]


def bots_for(variant: str) -> Bots:
    """A game's players are `BOTS` in the module named after it, loaded on first use."""
    return import_module(f"games.bots.{variant}").BOTS
