from uuid import uuid4

import pytest

from ledger.models import Series
from tests.support import invite, start_series

DAY = 24 * 3600


def challenge(program, status=201, **fields):
    return program.post("series", {"variant": "ricky", "opponent": "Bob"} | fields, status)


def test_a_challenge_has_the_default_terms_and_waits_to_be_accepted(anns, bobs):
    series = challenge(anns, opponent=" bOB ")
    expected = {
        "variant": "ricky",
        "point_stop": 100,
        "deals": None,
        "concurrent_games": 1,
        "cents_per_point": 0,
        "turn_seconds": 3 * DAY,
        "status": "invited",
        "totals": {"Ann": 0, "Bob": 0},
        "winner": None,
        "games": [],
        "open_games": [],
    }
    assert series.items() >= expected.items()
    assert bobs.get("series") == {"items": [series], "count": 1}
    assert bobs.get(f"series/{series['id']}") == series


def test_accepting_deals_the_games_once(anns, bobs):
    route = f"series/{challenge(anns, variant='rummy', concurrent_games=2)['id']}/accept"
    assert "your own challenge" in anns.post(route, status=422)
    series = bobs.post(route)
    assert (series["status"], series["deals"], series["point_stop"]) == ("active", 3, None)
    assert len(series["games"]) == 2
    assert series["open_games"] == series["games"]
    assert "already been accepted" in bobs.post(route, status=409)


@pytest.mark.parametrize(
    ("fields", "seconds"),
    [
        ({"turn_seconds": None}, None),
        ({"turn_seconds": 0}, None),
        ({"turn_seconds": 60}, 60),
        ({"opponent": None, "computer": "easy"}, None),
        ({"opponent": None, "computer": "easy", "turn_seconds": 300}, 300),
    ],
)
def test_time_per_turn(anns, bob, fields, seconds):
    assert challenge(anns, **fields)["turn_seconds"] == seconds


def test_a_point_stop_of_0_is_not_the_default(anns, bob):
    assert challenge(anns, point_stop=0)["point_stop"] == 0


@pytest.mark.parametrize("level", ["easy", "medium", "expert"])
def test_the_computer_accepts_at_once(anns, level):
    series = anns.post("series", {"variant": "ricky", "computer": level}, 201)
    assert (series["status"], series["opponent"]) == ("active", f"Computer ({level})")
    assert len(series["open_games"]) == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"variant": "poker"}, "'ricky' or 'rummy'"),
        ({"opponent": "Nobody"}, "Nobody here is called"),
        ({"opponent": "No\0body"}, "Nobody here is called"),
        ({"opponent": "Ann"}, "yourself"),
        ({"opponent": None}, "Give either"),
        ({"computer": "easy"}, "Give either"),
        ({"opponent": None, "computer": "genius"}, "'expert'"),
        ({"opponent": None, "computer": "easy", "cents_per_point": 1}, "never plays for money"),
        ({"point_stop": 10_001}, "point_stop"),
        ({"variant": "rummy", "deals": 0}, "deals"),
        ({"concurrent_games": 21}, "concurrent_games"),
        ({"cents_per_point": -1}, "cents_per_point"),
        ({"cents_per_point": 0.5}, "cents_per_point"),
        ({"cents_per_point": True}, "not true or false"),
        ({"cents_per_point": 10**30}, "cents_per_point"),
        ({"turn_seconds": 61}, "one of 60"),
        ({"turn_seconds": 10**30}, "one of 60"),
        ({"cents_per_piont": 5}, "“cents_per_piont” is not a field"),
        ({"request_key": "soon"}, "UUID"),
    ],
)
def test_bad_terms_are_refused_with_the_cause(anns, bob, fields, cause):
    assert cause in challenge(anns, 422, **fields)
    assert not Series.objects.exists()


def test_a_request_key_makes_one_series(anns, bob):
    key = str(uuid4())
    assert challenge(anns, request_key=key) == challenge(anns, request_key=key)
    challenge(anns, 409, request_key=key, point_stop=5)
    assert Series.objects.count() == 1


def test_declining_and_withdrawing(anns, bobs):
    first, second = (f"series/{challenge(anns)['id']}" for _ in range(2))
    anns.post(f"{first}/decline", status=422)
    anns.post(f"{first}/resign", status=409)
    assert bobs.post(f"{first}/decline")["status"] == "declined"
    bobs.post(f"{first}/accept", status=409)
    bobs.post(f"{second}/withdraw", status=422)
    assert anns.post(f"{second}/withdraw")["status"] == "withdrawn"
    anns.post(f"{second}/withdraw", status=409)


def test_resigning_ends_the_series_and_books_it(ann, bob, anns, bobs):
    route = f"series/{start_series(ann, bob, 'rummy', concurrent_games=2, cents_per_point=25).pk}"
    series = anns.post(f"{route}/resign")
    assert (series["status"], series["winner"], series["open_games"]) == ("ended", "Bob", [])
    assert series["totals"] == {"Ann": 2, "Bob": 0}
    assert anns.get("balances") == {"items": [{"opponent": "Bob", "cents": -50}], "count": 1}
    assert bobs.get("balances") == {"items": [{"opponent": "Ann", "cents": 50}], "count": 1}
    anns.post(f"{route}/resign", status=409)


def test_stopping_and_a_rematch_each_take_both_players(ann, bob, anns, bobs):
    route = f"series/{start_series(ann, bob, point_stop=7).pk}"
    anns.post(f"{route}/rematch", status=422)
    assert anns.post(f"{route}/stop")["stop_offered_by"] == "Ann"
    assert bobs.post(f"{route}/play-on")["stop_offered_by"] is None
    assert bobs.post(f"{route}/stop")["status"] == "active"
    ended = anns.post(f"{route}/stop")
    assert (ended["status"], ended["stop"], ended["winner"]) == ("ended", "agreed", None)
    offer = anns.post(f"{route}/rematch")
    assert (offer["status"], offer["rematch_of"], offer["point_stop"]) == ("invited", ended["id"], 7)
    assert anns.post(f"{route}/rematch") == offer
    again = bobs.post(f"{route}/rematch")
    assert (again["id"], again["status"]) == (offer["id"], "active")


def test_a_challenge_by_link_is_listed_without_its_link(ann, anns):
    link = invite(ann, None).link_token
    (series,) = anns.get("series")["items"]
    assert (series["opponent"], series["totals"]) == (None, {"Ann": 0})
    assert link not in str(series)


def test_lists_are_paged_and_filtered(ann, bob, anns, monkeypatch):
    ids = [invite(ann, bob).pk for _ in range(4)] + [start_series(bob, ann).pk]
    page = anns.get("series?limit=2&offset=1")
    assert ([series["id"] for series in page["items"]], page["count"]) == ([ids[3], ids[2]], 5)
    assert anns.get("series?offset=99") == {"items": [], "count": 5}
    assert anns.get("series?status=active")["count"] == 1
    monkeypatch.setattr("ginricky.lib.limits.API_PAGE_ITEMS", 3)
    assert len(anns.get(f"series?limit={10**30}")["items"]) == 3
