"""A result as a sentence and a picture: the cards, each player's moves, and what they leave unexplained."""

from dataclasses import dataclass
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import apnumber
from django.db.models import Count, Q, Sum

from accounts.models import User
from games.coach.figures import PERCENT, TENTHS, WHOLE, Scale, counted_games, net_points
from games.coach.models import Analysis, SeatFigures
from games.coach.queue import ask_for
from games.models import Game
from games.rules import VARIANTS
from games.rules.engine import Ending
from ginricky.lib.words import counted
from ledger.models import Series

_CUT_SHORT = {Ending.RESIGNED: ", or down to resigning", Ending.CLAIMED: ", or down to the clock"}


class Part(NamedTuple):
    """A bar from the middle of its box, in hundredths of the box's width."""

    name: str
    figure: str
    start: float
    width: float
    direction: str


class Split(NamedTuple):
    sentence: str
    parts: list[Part]
    note: str = ""


@dataclass(frozen=True)
class _Amounts:
    """In a scale's steps, and positive when good for the reader. The first five add up to the result."""

    luck: int
    own: int
    theirs: int
    rest: int
    rulings: int
    mistakes: int  # how many
    are_all_mistakes: bool  # or else small slips are a visible part of `own`
    scale: Scale

    @classmethod
    def of(cls, sums: SeatFigures, scale: Scale, rulings: int = 0) -> "_Amounts":
        luck, own, theirs = map(scale.round, (sums.luck, -sums.given_away, sums.opponent_given_away))
        rest = scale.round(sums.result) - luck - own - theirs
        are_all = scale.round(sums.cost_of_mistakes) == -own
        return cls(luck, own, theirs, rest, scale.round(rulings), sums.mistakes, are_all, scale)

    def in_words(self, unit: str = "", besides: str = "") -> str:
        size = self.scale.size
        if self.luck:
            clauses = [f"The cards {'gave' if self.luck > 0 else 'cost'} you about {size(self.luck)}{unit}"]
        else:
            clauses = ["The cards were about even"]
        if self.own:
            cost = f"about {size(self.own)}" if self.luck < 0 else f"cost about {size(self.own)}"
            if not self.mistakes:
                clauses.append(f"your small slips {cost}")
            elif self.are_all_mistakes:
                clauses.append(f"{apnumber(self.mistakes)} of your moves {cost}")
            else:
                clauses.append(f"your moves {cost}")
        if self.theirs:
            clauses.append(f"their moves gave you about {size(self.theirs)}")
        *first, last = clauses
        words = f"{', '.join(first)}, and {last}" if first else last
        if self.rest:
            way = "for" if self.rest > 0 else "against"
            words += f". The other {size(self.rest)} {way} you is unexplained{besides}"
        return f"{words}."

    def parts(self) -> list[Part]:
        named = {"Cards": self.luck, "Your moves": self.own, "Their moves": self.theirs}
        named |= {"Rulings": self.rulings} if self.rulings else {}
        named["Unexplained"] = self.rest
        largest = max(1, *map(abs, named.values()))
        parts = []
        for name, steps in named.items():
            width = round(50 * abs(steps) / largest, 1)
            direction = "up" if steps > 0 else "down" if steps < 0 else ""
            parts.append(
                Part(name, self.scale.signed(steps), 50 if steps > 0 else 50 - width, width, direction)
            )
        return parts


def split_of_game(game: Game, reader: User) -> Split | None:
    """Returns None unless the reader played it, and it has been analysed."""
    figures = SeatFigures.objects.filter(game=game, player=reader).first()
    if not figures or not (outcome := game.load_state().outcome):
        return None
    in_deals = VARIANTS[game.variant].counts_deals
    amounts = _Amounts.of(figures, PERCENT if in_deals else WHOLE)
    if outcome.winner is None:
        lead = "It was drawn" if outcome.ending is Ending.DRAWN else "It was called off"
    elif not figures.result:
        lead = "No points were lost"
    else:
        lead = "You won" if figures.result > 0 else "You lost"
        lead += " from even chances" if in_deals else f" {abs(figures.result)}"
    if game.score and game.score.corrects_id:
        lead = f"Before the ruling, {lead[0].lower()}{lead[1:]}"
    return Split(f"{lead}. {amounts.in_words(besides=_CUT_SHORT.get(outcome.ending, ''))}", amounts.parts())


class SeriesSplit(NamedTuple):
    split: Split | None
    waiting: int  # games


def split_of_series(series: Series, reader: User) -> SeriesSplit:
    """Returns the sum of the games that count. Those still to be analysed are then done first."""
    if series.real_cards:
        return SeriesSplit(None, 0)
    decided = Game.objects.filter(series=series, score__loser__isnull=False)
    done = Q(analysis__status__in=(Analysis.Status.READY, Analysis.Status.IMPOSSIBLE))
    counts = decided.aggregate(all=Count("pk"), done=Count("pk", filter=done))
    if waiting := counts["all"] - counts["done"]:
        ask_for(decided)
    names = ("result", "luck", "given_away", "opponent_given_away", "mistakes", "cost_of_mistakes")
    sums = (
        counted_games(reader)
        .filter(game__series=series)
        .aggregate(games=Count("pk"), net=Sum(net_points()), **{f"all_{name}": Sum(name) for name in names})
    )
    if not sums["games"]:
        return SeriesSplit(None, waiting)
    figures, net = SeatFigures(**{name: sums[f"all_{name}"] for name in names}), sums["net"]
    amounts = _Amounts.of(figures, TENTHS if series.deals else WHOLE, rulings=net - figures.result)
    game, point = ("deal", "deal") if series.deals else ("game", "point")
    standing = f"{counted(abs(net), point)} {'up' if net > 0 else 'down'}" if net else "level"
    sentence = f"Over {counted(sums['games'], game)} you are {standing}. "
    sentence += amounts.in_words(unit=" deals" if series.deals else "")
    if amounts.rulings:
        change = "gave" if amounts.rulings > 0 else "cost"
        sentence += f" Rulings {change} you {amounts.scale.size(amounts.rulings)}."
    notes = [f"{counted(waiting, f'more {game}')} to be analysed…"] if waiting else []
    if (left_out := counts["done"] - sums["games"]) > 0:
        notes.append(f"{counted(left_out, game)} could not be analysed.")
    return SeriesSplit(Split(sentence, amounts.parts(), " ".join(notes)), waiting)
