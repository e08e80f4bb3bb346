"""The course of a series, from challenge to the books."""

from datetime import timedelta
from uuid import uuid4

import pytest
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from games.models import Game
from games.rules import Move, deal, play
from games.rules.engine import Turn
from games.services import challenges, stopping
from ginricky.lib import limits
from ginricky.lib.refusals import Conflict, Refused, TooFast
from ledger.balances import balance_between
from ledger.models import Entry, Series
from tests.support import invite, lose, move, open_games, play_out, rig, seated, start_series

HAND_OF_31 = "8s 8h 8d 7d 9d Kc 2s"


def standing(series):
    series.refresh_from_db()
    return series.status, series.challenger_total, series.opponent_total, series.winner


def run_out_of_time(game):
    Game.objects.filter(pk=game.pk).update(deadline=timezone.now() - timedelta(seconds=1))


def draw_the_game(game):
    rig(game, hands=(HAND_OF_31, "As 3h 5d 7c 9s Jh Qd"), stock="Kd Ks", turns=(Turn(None, "4c"),) * 199)
    last = seated(game)[1]
    move(game, last, "stock")
    move(game, last, "discard Kd")


def test_nothing_is_dealt_until_the_challenged_player_accepts(ann, bob, outsider):
    series = invite(ann, bob, concurrent_games=3)
    with pytest.raises(Refused, match="your own challenge"):
        challenges.accept(player=ann, series_id=series.pk)
    with pytest.raises(Http404):
        challenges.accept(player=outsider, series_id=series.pk)
    assert not open_games(series)
    challenges.accept(player=bob, series_id=series.pk)
    assert len(open_games(series)) == 3


@pytest.mark.parametrize(
    ("close", "status"), [(challenges.decline, "declined"), (challenges.withdraw, "withdrawn")]
)
def test_a_closed_challenge_cannot_be_accepted(ann, bob, close, status):
    series = invite(ann, bob)
    right, wrong = (bob, ann) if status == "declined" else (ann, bob)
    with pytest.raises(Refused):
        close(player=wrong, series_id=series.pk)
    close(player=right, series_id=series.pk)
    with pytest.raises(Conflict, match=status):
        challenges.accept(player=bob, series_id=series.pk)


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        (
            {"concurrent_games": 3, "cents_per_point": 25, "turn_seconds": 60},
            "until someone reaches 100 points, 3 games at a time, 25 cents a point, 1 minute a turn",
        ),
        ({"point_stop": 0}, "a single game, no money, no time limit"),
        (
            {"variant": "rummy", "cents_per_point": 150},
            "3 deals, one game at a time, $1.50 per deal, no time limit",
        ),
    ],
)
def test_terms_in_words(ann, bob, terms, words):
    assert str(invite(ann, bob, **terms).terms) == words


def test_games_are_replaced_until_the_point_stop_and_open_ones_still_count(ann, bob):
    series = start_series(ann, bob, point_stop=41, concurrent_games=2, cents_per_point=25)
    lose(open_games(series)[0], ann, HAND_OF_31)
    assert [game.number for game in open_games(series)] == [2, 3]
    lose(open_games(series)[0], ann)
    assert [game.number for game in open_games(series)] == [3]
    assert standing(series) == ("active", 41, 0, None)
    lose(open_games(series)[0], bob)
    assert standing(series) == ("ended", 41, 10, bob)
    assert [entry.cents for entry in Entry.objects.order_by("pk")] == [775, 250, 250]
    assert (balance_between(bob, ann), balance_between(ann, bob)) == (775, -775)


def test_a_point_stop_of_zero_deals_once_and_equal_totals_tie(ann, bob):
    series = start_series(ann, bob, point_stop=0, concurrent_games=2)
    for game, loser in zip(open_games(series), (ann, bob), strict=True):
        lose(game, loser)
    assert standing(series) == ("ended", 10, 10, None)
    assert not Entry.objects.exists()


def test_players_take_turns_to_start_and_either_may_be_first(ann, bob):
    starters = [seated(game)[0] for game in open_games(start_series(ann, bob, concurrent_games=4))]
    assert starters in ([ann, bob, ann, bob], [bob, ann, bob, ann])
    assert {seated(open_games(start_series(ann, bob))[0])[0] for _ in range(40)} == {ann, bob}


def test_a_drawn_game_is_replaced_and_books_nothing(ann, bob):
    series = start_series(ann, bob, point_stop=0, cents_per_point=5)
    draw_the_game(open_games(series)[0])
    assert standing(series) == ("active", 0, 0, None)
    assert [game.number for game in open_games(series)] == [2]
    assert not Entry.objects.exists()


def test_every_deal_is_played_and_a_level_match_gets_one_more(ann, bob):
    series = start_series(ann, bob, "rummy", deals=4, concurrent_games=3, cents_per_point=100)
    still_open = []
    for loser in (ann, ann, bob, bob, bob):
        move(open_games(series)[0], loser, "resign")
        still_open.append(len(open_games(series)))
    assert still_open == [3, 2, 1, 1, 0]
    assert standing(series) == ("ended", 2, 3, ann)
    assert balance_between(ann, bob) == 100


def test_a_claim_waits_for_the_servers_clock(ann, bob):
    series = start_series(ann, bob, turn_seconds=60)
    (game,) = open_games(series)
    slow, waiting = seated(game)
    with pytest.raises(Refused, match="not run out"):
        move(game, waiting, "claim")
    run_out_of_time(game)
    with pytest.raises(Refused, match="It is your turn"):
        move(game, slow, "claim")
    assert move(game, waiting, "claim").won
    assert len(open_games(series)) == 1


def test_a_game_with_no_clock_cannot_be_claimed(ann, bob):
    (game,) = open_games(start_series(ann, bob))
    with pytest.raises(Refused, match="no time limit"):
        move(game, seated(game)[1], "claim")


def test_a_late_turn_stands_and_only_its_discard_restarts_the_clock(ann, bob):
    (game,) = open_games(start_series(ann, bob, turn_seconds=60))
    rig(game, hands=(HAND_OF_31, HAND_OF_31))
    run_out_of_time(game)
    slow = seated(game)[0]
    assert move(game, slow, "stock").is_overdue
    assert not move(game, slow, "discard 8d").is_overdue


def test_claiming_and_stopping_deals_nothing_more_but_other_games_go_on(ann, bob):
    series = start_series(ann, bob, point_stop=1000, concurrent_games=2, turn_seconds=60)
    first, second = open_games(series)
    run_out_of_time(first)
    move(first, seated(first)[1], "claim", stop_series=True)
    assert open_games(series) == [second]
    lose(second, ann)
    assert standing(series)[0] == "ended"


def test_resigning_a_series_scores_each_open_game_and_loses_whatever_the_totals(ann, bob):
    series = start_series(ann, bob, concurrent_games=2, cents_per_point=1)
    lose(open_games(series)[0], bob, HAND_OF_31)
    for game in open_games(series):
        rig(game, hands=("6s 7s 8s 3c 3d 3h Ah",) * 2)
    stopping.resign(player=ann, series_id=series.pk)
    assert standing(series) == ("ended", 20, 31, bob)
    assert balance_between(ann, bob) == 11
    with pytest.raises(Conflict):
        stopping.resign(player=bob, series_id=series.pk)


def test_stopping_takes_both_players_and_calls_open_games_off(ann, bob):
    series = start_series(ann, bob, concurrent_games=2, cents_per_point=1)
    lose(open_games(series)[0], bob)
    with pytest.raises(Refused, match="both players"):
        move(open_games(series)[0], ann, "stop")
    for _ in range(2):
        stopping.offer_stop(player=ann, series_id=series.pk)
    stopping.play_on(player=bob, series_id=series.pk)
    stopping.offer_stop(player=bob, series_id=series.pk)
    assert len(open_games(series)) == 2
    stopping.offer_stop(player=ann, series_id=series.pk)
    assert standing(series) == ("ended", 0, 10, ann)
    assert (open_games(series), balance_between(ann, bob)) == ([], 10)


def test_a_rematch_has_the_same_terms_and_needs_both_players(ann, bob):
    series = start_series(ann, bob, point_stop=0, cents_per_point=7)
    with pytest.raises(Refused, match="has ended"):
        challenges.rematch(player=bob, series_id=series.pk)
    lose(open_games(series)[0], bob)
    offer = challenges.rematch(player=bob, series_id=series.pk)
    assert (offer.terms, offer.status) == (series.terms, "invited")
    assert challenges.rematch(player=bob, series_id=series.pk).status == "invited"
    accepted = challenges.rematch(player=ann, series_id=series.pk)
    assert (accepted.pk, accepted.status) == (offer.pk, "active")


def test_a_link_is_good_for_one_friend(ann, bob, outsider):
    token = invite(ann, None).link_token
    with pytest.raises(Refused, match="your own challenge"):
        challenges.accept_link(player=ann, token=token)
    assert challenges.accept_link(player=bob, token=token).opponent == bob
    with pytest.raises(Conflict, match="Someone else"):
        challenges.accept_link(player=outsider, token=token)


def test_a_form_sent_again_makes_no_second_series_and_changed_terms_are_not_dropped(ann, bob):
    def send(**terms):
        terms = challenges.terms_for("ricky", turn_seconds=None, **terms)
        return challenges.challenge(challenger=ann, opponent=bob, terms=terms, request_key=key)

    key = uuid4()
    assert send() == send()
    with pytest.raises(Conflict, match="different challenge"):
        send(cents_per_point=5)
    assert Series.objects.count() == 1


def test_the_computer_never_plays_for_money(ann):
    with pytest.raises(Refused, match="never plays for money"):
        invite(ann, User.objects.computer("easy"), cents_per_point=1)


def test_limits_on_open_challenges_open_games_and_moves(ann, bob, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_CHALLENGES", 1)
    monkeypatch.setattr(limits, "OPEN_GAMES", 3)
    monkeypatch.setattr(limits, "MOVES", limits.Rate("moves", 1, 10**9))
    game = open_games(start_series(ann, bob, concurrent_games=2))[0]
    second = invite(ann, bob, concurrent_games=2)
    with pytest.raises(Refused, match="1 open challenges"):
        invite(ann, bob)
    with pytest.raises(Refused, match="more than 3 open games"):
        challenges.accept(player=bob, series_id=second.pk)
    move(game, seated(game)[0], "stock")
    with pytest.raises(TooFast):
        move(game, seated(game)[0], "resign")


@pytest.mark.parametrize("variant", ["ricky", "rummy"])
def test_the_log_replays_to_the_stored_state_and_score(ann, bob, variant):
    for game in open_games(start_series(ann, bob, variant, concurrent_games=2)):
        stored = play_out(game).load_state()
        state = deal(stored.variant, stored.secret)
        for logged in game.moves.order_by("number"):
            state = play(state, logged.seat, Move.parse(logged.text))
        assert state == stored
        assert (game.version, game.score.points) == (game.moves.count(), sum(state.outcome.points))


def test_a_game_whose_booking_fails_is_not_ended(ann, bob, monkeypatch):
    (game,) = open_games(start_series(ann, bob, cents_per_point=1))
    monkeypatch.setattr(Entry, "save", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        lose(game, ann)
    game.refresh_from_db()
    assert (game.version, game.moves.count(), game.score) == (0, 0, None)
