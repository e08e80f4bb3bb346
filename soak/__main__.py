"""Play, pay and dispute on a throwaway site while it is killed, then check that nothing was lost."""

import argparse
import asyncio
import signal
import sys
import time
from collections.abc import Callable
from random import Random

from ginricky.cli import Parser, one_line_errors
from soak.run import Plan, play_through_faults
from soak.site import Site


def between(low: int, high: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not text.isdecimal() or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {low} to {high}")
        return int(text)

    return read


def main() -> None:
    parser = Parser(prog="soak", description=__doc__)
    parser.add_argument(
        "--cluster", action="store_true", help="two servers on PostgreSQL and Redis, which are crashed too"
    )
    parser.add_argument("--kills", type=between(1, 10_000), default=100, help="default: %(default)s")
    parser.add_argument(
        "--minutes",
        type=between(1, 1440),
        default=60,
        help="then the kills stop early (default: %(default)s)",
    )
    parser.add_argument("--pairs", type=between(1, 50), default=3, help="of players (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="for choices; the deals and timing still vary")
    parser.add_argument(
        "--forget", action="store_true", help="lose some writes on purpose, to see the check fail"
    )
    options = parser.parse_args()
    if options.forget and options.cluster:
        parser.error("--forget works on SQLite only, so not with --cluster")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the servers are stopped too

    started = time.monotonic()
    with Site(cluster=options.cluster, forgets=options.forget) as site:
        from soak import check  # needs Django, which the site has now set up

        plan = Plan(options.kills, options.pairs, started + 60 * options.minutes)
        journal = asyncio.run(play_through_faults(site, plan, Random(options.seed)))
        problems = [*journal.problems, *check.problems(journal), *site.problems()]
        figures = site.faults | check.figures(journal) | journal.counts
    for name, count in {"seconds": round(time.monotonic() - started), **figures}.items():
        print(f"{count:>9,}  {name}")
    if problems:
        sys.exit("\n".join([*problems[:50], f"FAILED, with {len(problems):,} problems."]))
    if figures["servers killed"] < options.kills:
        print(f"The {options.minutes} minutes were up before all {options.kills} kills.")
    print("OK: everything acknowledged is there once, the audit passes, and every client has caught up.")


if __name__ == "__main__":
    with one_line_errors():
        main()
