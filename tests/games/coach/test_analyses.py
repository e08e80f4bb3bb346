"""Which games are analysed, when and how often, and what a program gets."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import tokens
from games.bots import analysis
from games.coach import queue
from games.coach.analyst import Analyst
from games.coach.models import Analysis, SeatFigures
from games.coach.storing import store
from games.rules import Move
from tests.games.coach.scenes import HTMX, analysed, careless_game, work_off
from tests.support import lost_game, move, open_games, start_series, words


def ask(client, player, game):
    headers = {"Authorization": f"Bearer {tokens.issue(player=player, label='test')}"}
    return client.get(f"/api/v1/games/{game.pk}/analysis", headers=headers)


@pytest.mark.parametrize("variant", ["ricky", "rummy"])
def test_a_program_waits_and_then_gets_each_seats_figures(ann, bob, outsider, client, variant, worked_out):
    game = careless_game(ann, bob, variant, moves=6)
    waiting = ask(client, ann, game)
    assert (waiting.status_code, waiting["Retry-After"], worked_out) == (202, "1", [])
    work_off()
    answer = ask(client, bob, game).json()
    moves = [(each.seat, Move.parse(each.text)) for each in game.moves.order_by("number")]
    true = analysis.analyse(variant, bytes(game.secret), moves)
    assert answer["version"] == analysis.version_of(variant)
    assert answer["luck"] == pytest.approx(true.luck, abs=1e-3)
    assert answer["given_away"] == pytest.approx(true.given_away, abs=1e-3)
    assert answer["unexplained"] == pytest.approx([true.unexplained(0), true.unexplained(1)], abs=1e-3)
    assert [each["kind"] for each in answer["moves"]] == [step.kind for step in true.steps]
    assert ask(client, outsider, game).status_code == 404
    work_off()
    assert len(worked_out) == 1


def test_nothing_is_worked_out_for_an_open_game(ann, bob, client, client_of, monkeypatch):
    series = start_series(ann, bob)
    (game,) = open_games(series)
    assert ask(client, ann, game).json()["code"] == "game_not_over"
    for page in ("luck", "review", "share", "replay"):
        assert client_of(ann).get(f"/games/{game.pk}/{page}/", headers=HTMX).status_code in (204, 302, 409)
    for page in (series.get_absolute_url(), "/history/progress/"):
        assert client_of(ann).get(page).status_code == 200
    monkeypatch.setattr(queue.QUEUE, "_sweep_at", 0)
    work_off()
    assert not Analysis.objects.exists()


def test_one_looked_at_comes_first_then_one_just_ended_then_the_rest_from_the_newest(
    ann, bob, worked_out, monkeypatch, django_capture_on_commit_callbacks
):
    old = [careless_game(ann, bob, moves=0) for _ in range(4)]
    (ending,) = open_games(old[0].series)
    work_off()
    assert not worked_out  # a server that has just started leaves the older games alone
    with CaptureQueriesContext(connection) as queries, django_capture_on_commit_callbacks(execute=True):
        move(ending, ann, "resign")
    assert not [query for query in queries if "coach_" in query["sql"]]
    queue.analysis_of(old[1])
    monkeypatch.setattr(queue, "REST_SECONDS", 0)
    monkeypatch.setattr(queue.QUEUE, "_sweep_at", 0)
    work_off()
    assert worked_out == [bytes(game.secret) for game in (old[1], ending, old[3], old[2], old[0])]


def test_looking_jumps_the_queue_but_not_a_failures_pause(ann, bob):
    waiting, failed = (careless_game(ann, bob, moves=0) for _ in range(2))
    later = timezone.now() + timedelta(minutes=1)
    for game, due_at in ((waiting, timezone.now()), (failed, later)):
        Analysis.objects.create(game=game, due_at=due_at)
        assert queue.analysis_of(game) is None
    assert dict(Analysis.objects.values_list("pk", "due_at")) == {waiting.pk: None, failed.pk: later}


def test_a_second_answer_for_one_game_is_dropped(ann, bob):
    first = analysed(game := careless_game(ann, bob, moves=2))
    store(game, {"version": "other", "figures": first.figures, "remarks": first.remarks})
    assert (Analysis.objects.get().version, SeatFigures.objects.count()) == (first.version, 2)


def test_a_game_whose_log_is_not_its_result_says_so(ann, bob, client, client_of):
    game = lost_game(ann, bob)
    assert analysed(game).status == "impossible"
    assert ask(client, ann, game).status_code == 409
    for page in ("luck", "review", "replay"):
        assert "cannot be analysed" in words(client_of(ann).get(f"/games/{game.pk}/{page}/", headers=HTMX))


def test_the_analysing_process_is_replaced_when_it_dies():
    analyst, game = Analyst(), {"variant": "ricky", "secret": "00" * 32, "moves": [], "points": [0, 0]}
    assert analyst.work_out(**game) is None
    analyst._process.kill()
    analyst._process.wait()
    assert analyst.work_out(**game) is None
    with pytest.raises(ChildProcessError, match="status 1"):
        analyst.work_out()
    assert analyst.work_out(**game) is None
    process = analyst._process
    analyst.stop()
    assert process.returncode == 0
