import hashlib
from datetime import timedelta
from random import Random

import pytest
from django.urls import reverse
from django.utils import timezone

from games.models import Game
from games.rules.record import verify
from tests.support import good_move, move, open_games, play_out, rig, seated, start_series


@pytest.fixture
def game(ann, bob):
    return open_games(start_series(ann, bob, cents_per_point=2, turn_seconds=60))[0]


def send(program, game, version, text, status=200, **fields):
    return program.post(f"games/{game.pk}/moves", {"version": version, "move": text} | fields, status)


@pytest.mark.parametrize(("variant", "size", "stock"), [("ricky", 7, 37), ("rummy", 13, 76)])
def test_each_player_sees_their_own_seat(ann, bob, turns, variant, size, stock):
    (game,) = open_games(start_series(ann, bob, variant))
    state = game.load_state()
    for seat, program in enumerate(turns(game)):
        view = program.get(f"games/{game.pk}")
        expected = {
            "id": game.pk,
            "series": game.series_id,
            "variant": variant,
            "version": 0,
            "status": "open",
            "your_turn": seat == 0,
            "phase": "draw",
            "hand": list(state.hands[seat]),
            "pile": list(state.pile),
            "stock": stock,
            "opponent_size": size,
            "opponent_known": [],
            "joker": state.joker,
            "commitment": hashlib.sha256(game.secret).hexdigest(),
            "outcome": None,
        }
        assert view.items() >= expected.items()
        assert program.get("games?status=open") == {"items": [view], "count": 1}


def test_a_turn_is_two_moves_and_each_happens_once(game, turns):
    first, second = turns(game)
    (top,) = first.get(f"games/{game.pk}")["pile"]
    view = send(first, game, 0, "pile")
    assert (view["version"], view["phase"], view["pile"], view["hand"][-1]) == (1, "discard", [], top)
    assert "moved on" in send(first, game, 0, "pile", 409)
    thrown = view["hand"][0]
    assert not send(first, game, 1, f"DISCARD {thrown.replace('T', '10')}")["your_turn"]
    theirs = second.get(f"games/{game.pk}")
    assert (theirs["opponent_known"], theirs["pile"]) == ([top], [thrown])
    assert theirs["turns"] == [{"took": top, "threw": thrown}]
    assert game.moves.count() == 2


@pytest.mark.parametrize("text", ["", "dance", "discard", "discard 1x", "discard 7h", "stop", "claim", "\0"])
def test_unreadable_and_illegal_moves_change_nothing(game, turns, text):
    send(turns(game)[0], game, 0, text, 422)
    assert not game.moves.exists()


def test_out_of_turn_and_out_of_range(game, turns):
    first, second = turns(game)
    send(second, game, 0, "stock", 422)
    send(first, game, 7, "stock", 409)
    for version in (-1, 10**30, None, False, "new"):
        assert "version" in send(first, game, version, "stock", 422)
    assert not game.moves.exists()


def test_going_out_shows_the_outcome(game, turns):
    first, _ = turns(game)
    rig(game, hands=["As 2s 3s 9h 9d 9c Kd", "6s 7s 8s 3c 3d 3h Ah"], pile="9s")
    assert send(first, game, 0, "pile")["outs"] == ["Kd"]
    view = send(first, game, 1, "discard Kd")
    assert (view["status"], view["your_turn"], view["deadline"]) == ("over", False, None)
    assert view["outcome"] == {
        "ending": "out",
        "winner": seated(game)[0].username,
        "points": 10,
        "corrected": False,
        "opponent_hand": ["6s", "7s", "8s", "3c", "3d", "3h", "Ah"],
    }
    assert first.get("balances")["items"][0]["cents"] == 20
    assert "over" in send(first, game, 2, "stock", 409)


def test_a_claim_waits_for_the_deadline_and_may_stop_the_series(game, turns):
    _, second = turns(game)
    assert second.get(f"games/{game.pk}")["deadline"]
    assert "not run out" in send(second, game, 0, "claim", 422)
    Game.objects.update(deadline=timezone.now() - timedelta(seconds=1))
    assert send(second, game, 0, "claim", stop_series=True)["outcome"]["ending"] == "claimed"
    assert second.get(f"series/{game.series_id}")["status"] == "ended"


def test_the_record_waits_for_the_end_and_is_the_sites_download(game, ann, anns, client_of):
    anns.get(f"games/{game.pk}/record", 409)
    play_out(game)
    record = anns.get(f"games/{game.pk}/record")
    verify(record)
    assert record["secret"] == bytes(game.secret).hex()
    assert record["players"] == [player.username for player in seated(game)]
    assert len(record["moves"]) == game.version
    assert record == client_of(ann).get(reverse("game_record", args=[game.pk])).json()


def test_games_are_filtered(ann, bob, anns, game):
    move(game, ann, "resign")
    pair = open_games(start_series(ann, bob, concurrent_games=2))
    mine, theirs = sorted(pair, key=lambda each: seated(each)[0] != ann)

    def ids(query):
        return [view["id"] for view in anns.get(f"games?{query}")["items"]]

    assert ids("status=over") == [game.pk]
    assert ids("status=open") == [each.pk for each in open_games(game.series) + pair]
    assert ids("") == sorted(ids("status=open") + ids("status=over"), reverse=True)
    assert ids(f"series={mine.series_id}&your_turn=true") == [mine.pk]
    assert ids(f"series={mine.series_id}&your_turn=false") == [theirs.pk]
    assert "'open' or 'over'" in anns.get("games?status=closed", 422)


@pytest.mark.parametrize("variant", ["ricky", "rummy"])
def test_swapping_unseen_cards_changes_no_response(ann, bob, turns, variant):
    (game,) = open_games(start_series(ann, bob, variant))
    random = Random(1)

    def everything(program):
        routes = ["games", f"games/{game.pk}", "series", f"series/{game.series_id}", "balances"]
        refused = [send(program, game, game.version, f"declare {card}", 422) for card in ("As", "7h")]
        return [*map(program.get, routes), program.get(f"games/{game.pk}/record", 409), *refused]

    for _ in range(5):
        state = game.load_state()
        for seat, program in enumerate(turns(game)):
            before = everything(program)
            assert bytes(game.secret).hex() not in str(before)
            known, hidden = before[1]["opponent_known"], list(state.hands[1 - seat])
            for card in known:
                hidden.remove(card)
            unseen = random.sample(hidden + list(state.stock), len(hidden) + len(state.stock))
            hands = [" ".join(state.hands[seat]), " ".join(known + unseen[: len(hidden)])]
            rig(game, hands=hands[::-1] if seat else hands, stock=" ".join(unseen[len(hidden) :]))
            assert game.load_state().stock != state.stock
            assert everything(program) == before
            rig(game, hands=[" ".join(hand) for hand in state.hands], stock=" ".join(state.stock))
        if move(game, *good_move(game, "easy")).view.outcome:
            break
