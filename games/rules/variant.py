"""What one game adds to the shared turn engine."""

from collections.abc import Callable
from dataclasses import dataclass

from games.rules.cards import Card, Cards


@dataclass(frozen=True, slots=True)
class Meld:
    label: str  # "run", "pure run" or "set"
    cards: Cards  # in reading order, a joker in the place of the card it stands for
    counts: bool = False  # a meld whose cards still count against a loser


@dataclass(frozen=True, slots=True)
class Reading:
    """A hand as the table shows it. `melds` and `loose` hold each of its cards once."""

    melds: tuple[Meld, ...]
    loose: Cards
    summary: str  # "23 points", or what a declaration still needs
    # Between draw and discard: every card whose discard would leave a complete hand.
    outs: Cards = ()
    # What each counted card adds to a loser's score, where cards have values.
    addends: tuple[tuple[Card, int], ...] = ()


@dataclass(frozen=True, slots=True)
class Variant:
    """The callables take a hand, with or without its drawn card, and the joker rank, if any."""

    key: str
    title: str
    blurb: str
    packs: int
    hand_size: int
    has_joker: bool
    must_declare: bool  # otherwise any discard that leaves a complete hand wins
    counts_deals: bool  # a series is a number of deals, each scoring 1, and not a race to a point stop
    is_complete: Callable[[Cards, str | None], bool]
    losing_points: Callable[[Cards, str | None], int]
    losing_scores: range  # what a hand that is not complete can score
    read: Callable[[Cards, str | None], Reading]
    goal: str = ""  # the hand that wins, in a line for a new player's table; without it they get the blurb
