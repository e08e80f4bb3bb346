import re

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import tokens
from tests.routes import ANYONE, access_in, all_routes, set_the_scene
from tests.support import downloaded, swap_unseen

A_MOVE = '{"version": 0, "move": "stock"}'


@pytest.fixture
def scene(db):
    return set_the_scene()


def ask(player, method, address):
    """The answer and its text, and what it wrote to our tables, all rolled back."""
    with transaction.atomic():
        client, body = Client(), {}
        if player:
            client.force_login(player)
        if address.startswith("/api/"):
            body = {"data": A_MOVE, "content_type": "application/json"} if method == "post" else {}
            body["headers"] = player and {"Authorization": f"Bearer {tokens.issue(player=player, label='x')}"}
        with CaptureQueriesContext(connection) as queries:
            response = getattr(client, method)(address, **body)
            text = downloaded(response) if response.streaming else response.text
        transaction.set_rollback(True)
    writes = [
        q["sql"] for q in queries if re.match(r'(INSERT INTO|UPDATE|DELETE FROM) "(games|ledger)', q["sql"])
    ]
    return response, text, writes


def is_turned_away(response):
    to_login = response.status_code == 302 and re.match("/(accounts|admin)/login/", response.url)
    return response.status_code in (401, 403, 404, 405) or bool(to_login)


def test_every_route_has_a_stated_access(scene):
    assert set(all_routes()) == set(access_in(scene))


@pytest.mark.parametrize("role", sorted(ANYONE))
def test_each_route_admits_exactly_whom_it_should(scene, role):
    wrong = {}
    for address, allowed in access_in(scene).values():
        answers = [ask(scene.people[role], method, address) for method in ("get", "post")]
        admitted = not all(is_turned_away(response) for response, _, _ in answers)
        if admitted != (role in allowed) or any(response.status_code >= 500 for response, _, _ in answers):
            wrong[address] = [(response.status_code, response.get("Location")) for response, _, _ in answers]
        assert admitted or not any(writes for _, _, writes in answers), address
    assert not wrong


@pytest.mark.parametrize("role", ["ann", "reviewer", "superuser"])
def test_no_page_or_export_depends_on_an_open_games_unseen_cards(scene, role):
    game, player = scene.playing, scene.people[role]
    addresses = [address for address, allowed in access_in(scene).values() if role in allowed]
    addresses += [f"/games/{game.pk}/{end}" for end in ("replay/", "replay/1/", "review/", "record.json")]
    addresses += [f"/api/v1/games/{game.pk}", f"/admin/games/dispute/{scene.series_dispute.pk}/change/"]

    def cards_shown():
        texts = {address: ask(player, "get", address)[1] for address in addresses}
        assert not [address for address, text in texts.items() if bytes(game.secret).hex() in text]
        return {
            address: re.findall(r'(?<=[ "#;])[2-9TJQKA][shdc](?=[ "&])', text)
            for address, text in texts.items()
        }

    before = cards_shown()
    assert any(before.values())
    for seat in game.seats.all():
        if seat.player == player or player.is_staff:
            swap_unseen(game, seat.index)
    assert cards_shown() == before
