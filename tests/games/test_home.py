"""The home page as the server draws it: answers first, a few tables, the rows and the digest."""

import json
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import User
from games.home.opponents import rows_for
from games.home.results import digest_for
from games.live.status import status_of
from games.models import Game, Seat
from games.services import stopping
from ginricky.lib import limits
from tests.support import (
    dispute,
    invite,
    lose,
    lost_game,
    make_player,
    make_reviewer,
    move,
    open_games,
    pay,
    rule,
    seated,
    start_series,
    words,
)


def tables_on(response):
    return [int(game) for game in re.findall(r'id="game-(\d+)"', response.text)]


def region(client, name, address="/"):
    return client.get(address, headers={"HX-Request": "true", "HX-Target": name})


def clear_all_form(page):
    return dict(re.findall(r'name="(newest_score|count)" value="(\d+)"', page.text))


def results_of(player):
    return [result.game_id for result in digest_for(player, 100).results]


def row_of(player):
    (row,) = rows_for(player, status_of(player.pk))
    return row


def test_what_needs_an_answer_comes_before_the_tables_and_what_was_sent_comes_after(client_of, ann, bob):
    series = start_series(ann, bob, cents_per_point=25)
    lose(open_games(series)[0], bob)
    stopping.offer_stop(player=bob, series_id=series.pk)
    invite(bob, ann)
    pay(bob, ann, 150, confirmed=False)
    invite(ann, bob)
    pay(ann, bob, 70, confirmed=False)
    above, _, below = words(client_of(ann).get("/")).partition("Stock")
    for text in ("New game", "3 to answer", "Bob challenges you", "Did Bob pay you $1.50?"):
        assert text in above
    assert "Bob offers to stop" in above
    assert "Waiting for Bob" in below
    assert "Waiting for Bob" not in above
    assert "$0.70" not in above
    assert "You asked Ann to stop" in words(region(client_of(bob), "sent"))


def test_six_tables_are_drawn_and_the_nearest_deadline_comes_first(client_of, ann, bob):
    games = open_games(start_series(ann, bob, concurrent_games=10))
    hurried = open_games(start_series(ann, bob, concurrent_games=2, turn_seconds=300))
    yours = [game.pk for game in (*hurried, *games) if seated(game)[0] == ann]
    assert tables_on(client_of(ann).get("/")) == yours
    assert client_of(ann).get("/games/next/").url == f"/?game={yours[0]}#game-{yours[0]}"


def test_any_game_of_ones_own_can_be_asked_for_and_nobody_elses(client_of, ann, bob, outsider):
    over, *games = open_games(start_series(ann, bob, concurrent_games=10))
    lose(over, ann)
    (others,) = open_games(start_series(bob, outsider))
    client = client_of(ann)
    usual = tables_on(client.get("/"))
    for game in (over, games[-1]):
        shown = tables_on(client.get(f"/?game={game.pk}"))
        assert (shown[0], len(set(shown))) == (game.pk, 6)
    for wrong in (others.pk, "x", "9" * 30, "-1", "²"):
        assert tables_on(client.get("/", {"game": wrong})) == usual


def test_a_plain_form_comes_back_to_its_own_game(client_of, ann, bob):
    game = open_games(start_series(ann, bob, concurrent_games=3))[-1]
    answer = client_of(seated(game)[0]).post(
        f"/games/{game.pk}/move/", {"version": 0, "move": "stock"}, headers={"Referer": "http://testserver/"}
    )
    assert answer.url == f"/?game={game.pk}#game-{game.pk}"


def test_the_page_grows_little_and_makes_no_more_queries_with_100_games(client_of, ann):
    def measure():
        with CaptureQueriesContext(connection) as captured:
            return len(client.get("/").content), len(captured)

    client, friends = client_of(ann), [User.objects.create(username=f"Friend {n}") for n in range(5)]
    for friend in friends:
        start_series(ann, friend, concurrent_games=2)
    small, queries = measure()
    for friend in friends:
        start_series(friend, ann, concurrent_games=18)
        invite(friend, ann)
    large, queries_now = measure()
    assert large < 1.5 * small
    assert queries_now == queries


def test_a_row_gives_the_waiting_games_the_score_and_the_money(client_of, ann, bob):
    series = start_series(ann, bob, concurrent_games=4, cents_per_point=25)
    lose(open_games(series)[0], ann)
    waiting = len(status_of(ann.pk).waiting)
    assert (
        words(region(client_of(ann), "opponents")) == f"Bob {waiting} to play Behind 10–0 at Gin Ricky −$2.50"
    )
    match = start_series(bob, ann, "rummy", cents_per_point=100)
    move(open_games(match)[0], bob, "resign")
    assert (row_of(ann).score, row_of(ann).cents) == ("Behind 10–0, ahead 1–0", -150)
    assert (row_of(bob).score, row_of(bob).cents) == ("Ahead 0–10, behind 0–1", 150)
    for _ in range(2):
        start_series(ann, bob)
    assert row_of(ann).score == "4 series: ahead in 1, behind in 1, level in 2"
    assert len(row_of(ann).games) == 7


def test_a_row_says_when_a_game_can_be_claimed(client_of, ann, bob):
    (game,) = open_games(start_series(ann, bob, turn_seconds=60))
    starter, other = seated(game)
    assert "Their turn" in words(region(client_of(other), "opponents"))
    Game.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    assert "Out of time" in words(region(client_of(other), "opponents"))
    assert (status_of(other.pk).late, status_of(starter.pk).late) == ([game.pk], [])


def test_a_row_outlasts_its_series_until_the_result_is_cleared(client_of, ann, bob):
    game, client = lost_game(ann, bob), client_of(ann)
    assert words(region(client, "opponents")) == "Bob Series over Lost 10–0 at Gin Ricky −$2.50"
    assert tables_on(client.get("/")) == [game.pk]
    assert client.post(f"/games/{game.pk}/move-on/", {"stay": "1"}).url == "/#results"
    assert words(region(client, "opponents")) == words(region(client, "results")) == ""


def test_the_digest_counts_every_result_and_can_list_them_all(client_of, ann, bob):
    games = [lost_game(ann, bob) for _ in range(11)] + [lost_game(bob, ann)]
    client = client_of(ann)
    digest = words(region(client, "results"))
    assert digest.startswith("Results −$25.00 Clear all You beat Bob +$2.50 Gin Ricky #1 · 10 points")
    assert digest.endswith("Show 7 older")
    listed = re.findall(r'data-result="(\d+)"', client.get("/?results=all").text)
    assert list(map(int, listed)) == [game.pk for game in reversed(games)]


def test_clear_all_takes_only_the_results_that_were_shown_however_often_it_is_sent(client_of, ann, bob):
    seen, corrected = lost_game(ann, bob), lost_game(ann, bob)
    client = client_of(ann)
    form = clear_all_form(client.get("/"))
    unseen = lost_game(ann, bob)
    rule(make_reviewer("Rey"), dispute(ann, corrected, "void_game"), "void_game")
    for _ in range(2):
        client.post("/results/clear/", form)
        assert results_of(ann) == [corrected.pk, unseen.pk]
    assert "Voided, with Bob" in words(region(client, "results"))
    assert seen.pk in results_of(bob)


def test_a_result_that_commits_late_is_not_cleared_unseen(client_of, ann, bob):
    late, _ = lost_game(ann, bob), lost_game(ann, bob)
    client, seats = client_of(ann), Seat.objects.filter(game=late)
    seats.update(stage=Seat.Stage.PLAYING)
    form = clear_all_form(region(client, "results"))
    seats.update(stage=Seat.Stage.RESULT)
    assert "nothing was cleared" in words(client.post("/results/clear/", form, follow=True))
    assert "nothing was cleared" in words(client.post("/results/clear/", {"count": "x"}, follow=True))
    assert len(results_of(ann)) == 2


def test_a_sync_sends_the_wanted_tables_and_no_others(client_of, ann, bob):
    def ask(**message):
        return client_of(ann).post("/live/", {"message": json.dumps({"type": "sync", **message})})

    same, _, over = open_games(start_series(ann, bob, concurrent_games=3))
    lose(over, bob)
    (others,) = open_games(start_series(bob, make_player("Dee")))
    assert tables_on(ask(tables={same.pk: 0}, want=[same.pk, over.pk, others.pk])) == [same.pk, over.pk]
    assert "its want is missing or wrong" in ask(want=list(range(limits.TABLES_WANTED + 1))).text


@pytest.mark.parametrize("concurrent_games", [2, 3])
def test_a_new_series_opens_at_a_game_that_waits(client_of, ann, bob, concurrent_games):
    series = invite(ann, bob, concurrent_games=concurrent_games)
    first = tables_on(client_of(bob).post(f"/series/{series.pk}/accept/", follow=True))[0]
    assert seated(Game.objects.get(pk=first))[0] == bob
