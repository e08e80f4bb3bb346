"""Score a hand, or one hand per line of standard input."""

import argparse
import codecs
import io
import sys
from collections import Counter
from collections.abc import Iterator

from games.rules import VARIANTS
from games.rules.cards import label, parse_cards, parse_rank

LINE_LIMIT = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--joker", metavar="RANK", help="score Deal Rummy, with this rank wild")
    parser.add_argument("cards", metavar="CARD", nargs="*", help="such as 10h, TH or 10♥")


def run(options: argparse.Namespace) -> None:
    place = ""
    try:
        joker = None if options.joker is None else _joker_rank(options.joker)
        if options.cards:
            print(describe(" ".join(options.cards), joker))
            return
        for number, line in enumerate(_input_lines(), 1):
            place = f"line {number}: "
            if len(line) > LINE_LIMIT:
                raise ValueError(f"a hand takes at most {LINE_LIMIT:,} characters")
            if parse_cards(line):
                print(describe(line, joker), flush=True)
    except ValueError as error:
        raise SystemExit(f"{place}{error}") from None


def describe(text: str, joker: str | None) -> str:
    variant = VARIANTS["rummy" if joker else "ricky"]
    hand, size = parse_cards(text), variant.hand_size
    if len(hand) not in (size, size + 1):
        tip = " (for Deal Rummy, add --joker RANK)" if not joker and len(hand) in (13, 14) else ""
        raise ValueError(f"a {variant.title} hand has {size} or {size + 1} cards, not {len(hand)}{tip}")
    card, copies = Counter(hand).most_common(1)[0]
    if copies > variant.packs:
        raise ValueError(
            f"{label(card)} is there {copies} times, but {variant.title} has only {variant.packs}"
        )
    if joker:
        verdict = "complete" if variant.is_complete(hand, joker) else "incomplete"
    else:
        verdict = str(variant.losing_points(hand, joker))
    reading = variant.read(hand, joker)
    return " ".join([verdict, *(f"[{' '.join(meld.cards)}]" for meld in reading.melds), *reading.loose])


def _joker_rank(text: str) -> str:
    """A rank, or the turned-up card itself."""
    try:
        (card,) = parse_cards(text)
    except ValueError:
        return parse_rank(text)
    return card[0]


def _input_lines() -> Iterator[str]:
    # Windows tools save UTF-16, and mark it so.
    source = io.BufferedReader(io.FileIO(sys.stdin.fileno(), closefd=False))
    wide = source.peek(2).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(source, "utf-16" if wide else "utf-8-sig", errors="replace")
    return iter(lambda: text.readline(LINE_LIMIT + 1), "")
