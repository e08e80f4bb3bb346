"""Answering "the same payment, or another?" as a browser would."""

import re
from uuid import uuid4

QUESTION = "Is this the same payment, or another?"


def answer_to(page, same_as="another"):
    """The fields that the page's question sends, with one of its own choices."""
    value = getattr(same_as, "pk", same_as)
    assert f'name="same_as" value="{value}"' in page.text
    return {"same_as": value, "seen": re.search(r'name="seen" value="([\d ]+)"', page.text)[1]}


def record(client, other, amount, **fields):
    form = {"payer": "me", "amount": amount, "request_key": uuid4()} | fields
    return client.post(f"/balances/{other.pk}/", form, follow=True)


def settle(client, other, cents, **fields):
    address = f"/balances/{other.pk}/"
    form = {"cents": cents, "request_key": uuid4()} | fields
    return client.post(f"{address}settle/", form, follow=True, headers={"Referer": address})


def confirm(client, payment, **fields):
    address = payment.get_absolute_url()
    return client.post(f"{address}confirm/", fields, follow=True, headers={"Referer": address})
