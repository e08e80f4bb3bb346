from uuid import uuid4

import pytest

from ledger.models import Payment
from tests.support import start_series


@pytest.fixture(autouse=True)
def _have_played(ann, bob):
    start_series(ann, bob)


def pay(program, status=201, **fields):
    return program.post("payments", {"opponent": "Bob", "direction": "paid", "cents": 1250} | fields, status)


def test_money_paid_counts_when_its_receiver_confirms(anns, bobs):
    payment = pay(anns, note='Zoë, "李"')
    expected = {"payer": "Ann", "receiver": "Bob", "status": "pending", "note": 'Zoë, "李"'}
    assert payment.items() >= expected.items()
    assert anns.get("balances") == {"items": [], "count": 0}
    assert bobs.get("payments?status=pending") == {"items": [payment], "count": 1}
    anns.post(f"payments/{payment['id']}/confirm", status=422)
    assert bobs.post(f"payments/{payment['id']}/confirm")["status"] == "confirmed"
    bobs.post(f"payments/{payment['id']}/decline", status=409)
    assert anns.get("balances")["items"] == [{"opponent": "Bob", "cents": 1250}]
    assert bobs.get("payments?status=pending")["count"] == 0


def test_money_received_counts_at_once_and_once_only(anns, bob):
    key = str(uuid4())
    payment = pay(anns, direction="received", request_key=key)
    assert pay(anns, direction="received", request_key=key) == payment
    pay(anns, 409, direction="received", request_key=key, cents=1)
    assert anns.get(f"payments/{payment['id']}")["status"] == "confirmed"
    assert anns.get("balances")["items"] == [{"opponent": "Bob", "cents": -1250}]


def test_declining_and_withdrawing_book_nothing(anns, bobs):
    assert bobs.post(f"payments/{pay(anns)['id']}/decline")["status"] == "declined"
    assert anns.post(f"payments/{pay(anns)['id']}/withdraw")["status"] == "withdrawn"
    assert anns.get("balances")["count"] == 0


@pytest.mark.parametrize(
    "fields",
    [
        {"cents": 0},
        {"cents": -5},
        {"cents": 12.5},
        {"cents": 10**30},
        {"opponent": "Ann"},
        {"opponent": "Nobody"},
        {"direction": "lent"},
        {"note": "x" * 201},
    ],
)
def test_bad_payments_are_refused(anns, bob, fields):
    pay(anns, 422, **fields)
    assert not Payment.objects.exists()


def test_a_token_names_its_player(anns, settings):
    assert anns.get("me") == {"name": "Ann", "currency": settings.CURRENCY, "away_until": None}
