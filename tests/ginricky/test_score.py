import os
import subprocess
import sys

import pytest

from tests.servers import PROJECT
from tests.support import cases

HAND = "6s 7s 8s 3c 3d 3h Ah"


def score(*arguments, stdin=b""):
    # A database that cannot be opened, since none should be needed.
    environment = os.environ | {"DATABASE_URL": "nonsense"}
    command = [sys.executable, "-m", "ginricky", "score", *arguments]
    done = subprocess.run(
        command, input=stdin, capture_output=True, cwd=PROJECT, env=environment, check=False
    )
    return done.returncode, done.stdout.decode().splitlines(), done.stderr.decode()


def test_the_points_then_the_melds():
    assert score(*HAND.split()) == (0, ["10 [6s 7s 8s] [3h 3d 3c] Ah"], "")


def test_one_line_out_for_each_reference_hand():
    hands = cases("ricky")
    _, lines, _ = score(stdin="\n".join(hand["cards"] for hand in hands).encode())
    assert [int(line.split()[0]) for line in lines] == [hand["points"] for hand in hands]


@pytest.mark.parametrize("joker", ["K", "king", " k ", "K♠"])
def test_deal_rummy(joker):
    hands = [hand for hand in cases("rummy") if hand["joker"] == "K"]
    _, lines, _ = score("--joker", joker, stdin="\n".join(hand["cards"] for hand in hands).encode())
    assert [line.split()[0] for line in lines] == [
        "complete" if hand["complete"] else "incomplete" for hand in hands
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_cards_as_people_type_and_save_them(encoding):
    typed = ["10h, JH, q♥, 2♣️,2D  2s\t5c", "", "TH;jh;Qh;2c;2d;2s;5c", "10♡J♡Q♡ 2c 2d 2s ５c"]
    code, lines, _ = score(stdin="\r\n".join(typed).encode(encoding))
    assert (code, [line.split()[0] for line in lines]) == (0, ["11"] * 3)


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["6s 7s"], b"", "7 or 8 cards, not 2"),
        ([HAND.replace("Ah", "1h")], b"", "'1h' is not a card"),
        ([HAND.replace("Ah", "6s")], b"", "6♠ is there 2 times"),
        (["--joker", "Z", HAND], b"", "'Z' is not a rank"),
        (["--joker", "10", HAND], b"", "13 or 14 cards, not 7"),
        ([], f"{HAND}\n\xff".encode("latin-1"), "line 2: "),
        ([], b"x" * 5000, "at most 1,000 characters"),
        (["--variant", "rummy", HAND], b"", "Deal Rummy has a wild rank: add --joker RANK"),
        (["--variant", "Ricky", "--joker", "5"], b"", "Gin Ricky has no wild rank"),
        ([HAND, HAND], b"", "not 14 (for Deal Rummy, add --joker RANK)"),
        (["--wild"], b"", "unrecognized arguments"),
    ],
    ids=range(11),
)
def test_an_error_is_one_line_that_names_the_cause(arguments, stdin, cause):
    code, _, error = score(*arguments, stdin=stdin)
    assert code != 0
    assert cause in error
    assert error.count("\n") == 1
