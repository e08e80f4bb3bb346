import re

import pytest
from django.db.models import F

from games import audit
from games.models import Game, LoggedMove
from ledger.models import Entry, Payment, PaymentStep, Score, Series
from tests.support import drop_guards, ginricky, move, open_games, pay, rig, seated, start_series


@pytest.fixture
def game(ann, bob):
    game = open_games(start_series(ann, bob, point_stop=1000, cents_per_point=5))[0]
    move(game, seated(game)[0], "stock")
    move(game, ann, "resign")
    pay(ann, bob, 100)
    return game


FAULTS = {
    r"Game {game}.*move 1 is not legal": lambda: LoggedMove.objects.filter(number=1).update(seat=1),
    r"Game {game}.*move 1 is missing": lambda: LoggedMove.objects.filter(number=1).delete(),
    r"Game {game}.*snapshot differs": lambda: Game.objects.update(secret=bytes(32)),
    r"Game {game}.*points is 99": lambda: Score.objects.update(points=99),
    r"Series {series}: challenger_total": lambda: Series.objects.update(challenger_total=999),
    r"Score .*nothing accounts for entry": lambda: Entry.objects.filter(kind="game").update(
        cents=F("cents") + 1
    ),
    r"Payment .*an entry is missing": lambda: Entry.objects.filter(kind="payment").delete(),
    r"Payment .*status is confirmed, but should be pending": lambda: PaymentStep.objects.update(
        by=Payment.objects.get().payer
    ),
    r"Payment .*steps do not begin": lambda: PaymentStep.objects.all().delete(),
    r"Balance of Ann": lambda: Payment.objects.update(cents=101),
}


@pytest.mark.parametrize("place", FAULTS)
def test_a_planted_fault_is_named(game, place):
    assert not list(audit.problems())
    drop_guards()
    FAULTS[place]()
    assert re.search(place.format(game=game.pk, series=game.series_id), "\n".join(audit.problems()))


@pytest.mark.django_db(transaction=True)
def test_the_command_fails_without_showing_an_open_hand(game):
    assert ginricky("audit").stdout.startswith("OK")
    (playing,) = open_games(game.series)
    rig(playing, hands=("As 2s 3s 4s 5s 6s 7s", "Ah 2h 3h 4h 5h 6h 7h"))
    failed = ginricky("audit")
    assert failed.returncode == 1
    assert f"Game {playing.pk} " in failed.stderr
    assert not re.search(r"\b[2-9TJQKA][shdc]\b", failed.stderr)
