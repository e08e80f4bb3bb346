"""The limit on open games counts games, by every road that starts them."""

from functools import partial
from uuid import uuid4

import pytest
from django.test import Client

from accounts import tokens
from accounts.models import User
from games.clubs import calls, dealing, leagues
from games.models import Seat
from games.services import challenges, stopping
from ginricky.lib import limits
from ginricky.lib.refusals import Code, Refused
from ledger.models import Series
from tests.games.clubs.scenes import club_of, league_of
from tests.support import at_once, invite, make_player, move, open_games, start_series

LIMIT = 5


@pytest.fixture(autouse=True)
def _low_limit(monkeypatch):
    monkeypatch.setattr(limits, "OPEN_GAMES", LIMIT)


def games_of(player):
    return Seat.objects.filter(player=player, stage=Seat.Stage.PLAYING).count()


def test_a_series_of_few_deals_counts_only_those(ann, bob):
    for deals in (3, 2):
        start_series(ann, bob, "rummy", deals=deals, concurrent_games=20)
    with pytest.raises(Refused, match="more than 5 open games"):
        start_series(ann, bob, "rummy", deals=1)
    assert games_of(ann) == LIMIT


def test_a_game_that_ends_and_is_not_replaced_makes_room(ann, bob):
    game = open_games(start_series(ann, bob, point_stop=0, concurrent_games=LIMIT))[0]
    waiting = invite(bob, ann)
    with pytest.raises(Refused, match="more than 5 open games"):
        challenges.accept(player=ann, series_id=waiting.pk)
    move(game, ann, "resign")
    assert challenges.accept(player=ann, series_id=waiting.pk).status == "active"


# Each road prepares a series of two games for `player`, and returns the step that deals it.


def by_accepting(player, other):
    return partial(challenges.accept, player=player, series_id=invite(other, player, concurrent_games=2).pk)


def by_being_accepted(player, other):
    return partial(challenges.accept, player=other, series_id=invite(player, other, concurrent_games=2).pk)


def by_link(player, other):
    return partial(
        challenges.accept_link, player=other, token=invite(player, None, concurrent_games=2).link_token
    )


def by_computer(player, other):
    return partial(invite, player, User.objects.computer("easy"), concurrent_games=2)


def by_rematch(player, other):
    ended = stopping.resign(player=other, series_id=start_series(player, other, concurrent_games=2).pk)
    challenges.rematch(player=player, series_id=ended.pk)
    return partial(challenges.rematch, player=other, series_id=ended.pk)


def by_club(player, other):
    club = club_of(player, other, concurrent_games=2)
    call = calls.call(player=player, club_id=club.pk)
    return partial(calls.take, player=other, club_id=club.pk, series_id=call.pk)


def by_league(player, other):
    league = league_of(club_of(player, other), player, other, concurrent_games=2)
    return partial(dealing.advance, leagues.start(player=player, league_id=league.pk))


def by_api(player, other):
    body = {"variant": "ricky", "computer": "easy", "concurrent_games": 2}
    return partial(program_of(player).post, "/api/v1/series", body, "application/json")


def program_of(player):
    return Client(headers={"Authorization": f"Bearer {tokens.issue(player=player, label='tests')}"})


ROADS = [by_accepting, by_being_accepted, by_link, by_computer, by_rematch, by_club, by_league, by_api]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    "roads", [*([road] * 5 for road in ROADS), ROADS], ids=[*(road.__name__ for road in ROADS), "all"]
)
def test_the_limit_holds_when_series_start_together(ann, roads):
    steps = [road(ann, make_player(f"Player {number}")) for number, road in enumerate(roads)]
    refusals = [answer for answer in at_once(*steps) if isinstance(answer, Refused)]
    assert games_of(ann) == LIMIT - 1
    assert {refusal.code for refusal in refusals} <= {Code.LIMIT_REACHED}


@pytest.mark.parametrize("limit", ["OPEN_GAMES", "OPEN_CHALLENGES"])
def test_a_challenge_sent_again_at_the_limit_gets_its_first_answer(ann, bob, client_of, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    program, browser = program_of(ann), client_of(ann)
    path, whom = (
        ("/computer/", {"computer": "easy"})
        if limit == "OPEN_GAMES"
        else ("/challenge/", {"opponent": "Bob"})
    )
    form = {
        "variant": "ricky",
        "point_stop": 100,
        "concurrent_games": 1,
        "cents_per_point": 0,
        "opponent": whom.get("opponent", "easy"),
    }

    def send(key):
        return program.post(
            "/api/v1/series", {"variant": "ricky", "request_key": key, **whom}, "application/json"
        )

    def post(key):
        return browser.post(path, form | {"request_key": key})

    keys = str(uuid4()), str(uuid4())
    sent, posted = send(keys[0]), post(keys[1])
    assert (sent.status_code, posted.status_code) == (201, 302)
    assert send(str(uuid4())).json()["code"] == "limit_reached"
    assert (send(keys[0]).json(), post(keys[1]).url) == (sent.json(), posted.url)
    assert Series.objects.count() == 2
