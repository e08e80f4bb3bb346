from typing import NamedTuple

from django import template
from django.db.models import Q
from django.template import RequestContext
from django.urls import reverse

from accounts.models import User
from games.disputes import remedies, wording
from games.disputes.access import may_review
from games.disputes.models import Dispute
from games.models import Game
from ledger.models import Payment, Series

BOX_ROWS = 10

register = template.Library()
register.filter(wording.subject_of)
register.filter(wording.remedy_of)
register.filter(wording.result_of)
register.simple_tag(wording.balance_of)


class DisputedLines(NamedTuple):
    games: set[tuple[int, int]]  # series id and game number
    series: set[int]
    payments: set[int]


@register.simple_tag
def disputed_lines(player: User, other: User) -> DisputedLines:
    """What these two have under open dispute."""
    between = Q(raised_by=player, against=other) | Q(raised_by=other, against=player)
    lines = DisputedLines(set(), set(), set())
    for series, number, payment in (
        Dispute.objects.open().filter(between).values_list("series", "game__number", "payment")
    ):
        if payment:
            lines.payments.add(payment)
        elif number:
            lines.games.add((series, number))
        else:
            lines.series.add(series)
    return lines


@register.inclusion_tag("disputes/box.html", takes_context=True)
def dispute_box(
    context: RequestContext,
    game: Game | None = None,
    series: Series | None = None,
    payment: Payment | None = None,
) -> dict[str, object]:
    """The disputes about one thing, and a link to raise one. A series also lists those about its games."""
    subject = game or series or payment
    assert subject, "dispute_box takes a game, a series or a payment"
    user = context["user"]
    if isinstance(subject, Payment):
        is_party = user.pk in (subject.payer_id, subject.receiver_id)
    else:
        played = subject if isinstance(subject, Series) else subject.series
        is_party = user.pk in (played.challenger_id, played.opponent_id)
    if not is_party and not may_review(user):
        return {}
    kind = subject._meta.model_name
    can_raise = is_party and remedies.open_to_players(subject) and not Dispute.objects.open().about(subject)
    return {
        "user": user,
        "kind": kind,
        "disputes": Dispute.objects.filter(**{str(kind): subject}).for_display().order_by("-pk")[:BOX_ROWS],
        "raise_url": can_raise and reverse(f"dispute_{kind}", args=[subject.pk]),
    }


@register.simple_tag
def open_dispute_count() -> int:
    return Dispute.objects.open().count()


@register.filter
def reviews_disputes(user: User) -> bool:
    return may_review(user)
