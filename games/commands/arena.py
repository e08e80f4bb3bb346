"""Play two computer players against each other, every deal from both seats."""

import argparse
import json
import os
from collections.abc import Callable
from dataclasses import asdict

from tqdm import tqdm

from games.bots import LEVELS
from games.bots.arena import Match, Result, summarise
from games.rules import VARIANTS

MAX_DEALS = 100_000
MAX_JOBS = 60  # a process pool on Windows holds no more


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("variant", type=str.lower, choices=list(VARIANTS), help="the game")
    parser.add_argument("a", type=str.lower, choices=LEVELS, help="the player whose figures are reported")
    parser.add_argument("b", type=str.lower, choices=LEVELS, help="its opponent")
    parser.add_argument(
        "--deals",
        type=_count_up_to(MAX_DEALS),
        default=500,
        metavar="N",
        help=f"deals, each played twice: 1 to {MAX_DEALS:,} (default: %(default)s)",
    )
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="the same seed plays the same games (default: 0)"
    )
    parser.add_argument(
        "--jobs",
        type=_count_up_to(MAX_JOBS),
        default=min(_cores(), MAX_JOBS),
        metavar="N",
        help=f"processes: 1 to {MAX_JOBS} (default: one for each core)",
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")


def run(options: argparse.Namespace) -> None:
    match = Match(options.variant, options.a, options.b, options.deals, options.seed)
    try:
        # disable=None shows the bar on a terminal only.
        with tqdm(match.play(options.jobs), total=match.deals, unit="deal", disable=None, leave=False) as bar:
            result = summarise(bar)
    except KeyboardInterrupt:
        raise SystemExit("The match was stopped before its last deal.") from None
    print(json.dumps(asdict(match) | asdict(result)) if options.json else _report(match, result))


def _report(match: Match, result: Result) -> str:
    deals = "1 deal" if match.deals == 1 else f"{match.deals:,} deals"
    return (
        f"{VARIANTS[match.variant].title}: {match.a} against {match.b}, "
        f"{deals} from both seats, seed {match.seed}\n"
        f"Games       {result.wins:,} won, {result.losses:,} lost, {result.draws:,} drawn\n"
        f"Win rate    {result.win_rate:.1%}{_interval(result.win_rate_ci95, '.1%')}\n"
        f"Net points  {result.net_points:+.2f} a game{_interval(result.net_points_ci95, '.2f')}\n"
        f"Thinking    {result.mean_think_ms:.2f} ms a move (opponent: {result.opponent_mean_think_ms:.2f} ms)"
    )


def _interval(half_width: float | None, style: str) -> str:
    return "" if half_width is None else f" ± {half_width:{style}} (95% interval)"


def _count_up_to(limit: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        try:
            number = int(text.replace(",", ""))
        except ValueError:
            number = 0
        if not 1 <= number <= limit:
            raise argparse.ArgumentTypeError(f"{text[:20]!r} is not a whole number from 1 to {limit:,}")
        return number

    return count


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
