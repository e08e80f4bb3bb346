"""The challenge form's forecast of a series' cost, against series made of games that are really played."""

from math import sqrt
from random import Random
from statistics import fmean, median, quantiles

from benchmarks import site  # noqa: F401  # isort: split
from benchmarks.report import report
from games.bots.arena import Match
from games.home.cost import BAD_LUCK, LOSSES, forecast

DEALS, SERIES = 2000, 5000
TERMS = [(0, 1), (0, 5), (50, 1), (100, 1), (100, 3), (250, 1), (500, 10), (1000, 1)]


def play_series(losses: list[int], point_stop: int, at_once: int, dice: Random) -> tuple[int, int]:
    """Returns the number of games, and the first player's total less the second's."""
    totals, games, open_games = [0, 0], 0, at_once
    while open_games:
        totals[dice.randrange(2)] += dice.choice(losses)
        games += 1
        if max(totals) >= point_stop:
            open_games -= 1
    return games, totals[0] - totals[1]


def percent_off(foretold: float, found: float) -> float:
    return 100 * abs(foretold / found - 1)


played = (first for first, _ in Match("ricky", "medium", "medium", DEALS, seed=1).play())
losses = [abs(game.net_points) for game in played if game.won or game.lost]
report(f"A loser's points over {len(losses):,} games: mean", fmean(losses))
report("  root mean square", sqrt(fmean(points**2 for points in losses)))
for point_stop, at_once in TERMS:
    dice = Random(point_stop)
    lengths, margins = zip(
        *(play_series(losses, point_stop, at_once, dice) for _ in range(SERIES)), strict=True
    )
    found = (median(lengths), fmean(map(abs, margins)), quantiles(margins, n=BAD_LUCK)[-1])
    foretold = forecast(LOSSES["ricky"], point_stop, at_once)
    figures = f"{found[0]:g} games, {found[1]:.0f} and {found[2]:.0f} points"
    report(
        f"Stop {point_stop}, {at_once} at a time: {figures}; off by",
        max(map(percent_off, foretold, found)),
        "%",
        most=25,
    )
