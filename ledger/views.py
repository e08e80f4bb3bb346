from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Notice, User
from accounts.notifications.inbox import mark_read
from accounts.web import PlayerRequest
from ginricky.lib import exports, htmx, limits
from ginricky.lib.money import format_money
from ginricky.lib.news import Topic
from ginricky.lib.refusals import Conflict, Refused, throttle
from ginricky.lib.web import redirect_back, shows_a_form
from ledger import payments, statements
from ledger.balances import balance_between, balances_of, past_opponent
from ledger.forms import PaymentForm, SettleForm
from ledger.models import Payment

UNBOOKED_SHOWN = 10
_STATEMENT = "ledger/statement.html"


@require_safe
def balances(request: PlayerRequest) -> HttpResponse:
    found = balances_of(request.user)
    cents_with = dict(found)
    context = {
        "balances": found,
        "owed": sum(cents for cents in cents_with.values() if cents > 0),
        "owing": -sum(cents for cents in cents_with.values() if cents < 0),
        "pending": [
            _waiting(each, request.user, cents_with.get(each.other(request.user), 0))
            for each in Payment.objects.of(request.user).pending()
        ],
    }
    return htmx.render_page(request, "ledger/balances.html", context, part="balances")


@shows_a_form
def statement(request: PlayerRequest, other_id: int) -> HttpResponse:
    other = past_opponent(request.user, other_id)
    if request.method != "POST":
        return _statement_page(request, other)
    form = PaymentForm(request.POST)
    if not form.is_valid():
        if form.has_error("request_key") or form.has_error("last_seen"):
            form.renew(_newest_payment(request.user, other))
        return _statement_page(request, other, form, status=422)
    try:
        recorded = payments.record(
            player=request.user,
            other=other,
            player_paid=form.cleaned_data["payer"] == "me",
            cents=form.cleaned_data["amount"],
            note=form.cleaned_data["note"],
            request_key=form.cleaned_data["request_key"],
            last_seen=form.cleaned_data["last_seen"],
        )
    except Refused as refusal:
        form.add_error(None, str(refusal))
        if isinstance(refusal, Conflict):
            form.renew(_newest_payment(request.user, other))
        return _statement_page(request, other, form, status=refusal.status)
    messages.success(request, _outcome(recorded))
    if request.htmx:
        return htmx.with_news(request, _statement_part(request, other, "record"), Topic.BOOKS)
    return redirect("statement", other.pk)


@require_POST
def settle(request: PlayerRequest, other_id: int) -> HttpResponse:
    other = past_opponent(request.user, other_id)
    form = SettleForm(request.POST)
    if not form.is_valid():
        raise Refused("The form was incomplete, so nothing was recorded. Press Settle again.")
    if recorded := payments.settle(player=request.user, other=other, **form.cleaned_data):
        messages.success(request, _outcome(recorded))
    else:
        messages.info(request, "There is nothing left to settle, so nothing was recorded.")
    return htmx.after_action(request, redirect("statement", other.pk), Topic.BOOKS)


@require_safe
def statement_file(request: PlayerRequest, other_id: int, form: str) -> HttpResponseBase:
    other = past_opponent(request.user, other_id)
    throttle(limits.DOWNLOADS, request.user.pk)
    about = {"player": request.user.username, "opponent": other.username}
    return exports.table_response(f"statement {other}", form, statements.table(request.user, other), **about)


@require_safe
def payment(request: PlayerRequest, payment_id: int) -> HttpResponse:
    found = payments.payment_for(request.user, payment_id)
    mark_read(request.user, kind=Notice.Kind.PAYMENT, url=found.get_absolute_url())
    context = {
        "payment": found,
        "waiting": _waiting(found, request.user, balance_between(request.user, found.other(request.user))),
        "reversal": found.entries.exclude(corrects=None).select_related("made_by").first(),
    }
    return htmx.render_page(request, "ledger/payment.html", context, part="payment")


@require_POST
def answer(request: PlayerRequest, payment_id: int, service: Callable[..., Payment]) -> HttpResponse:
    answered = service(player=request.user, payment_id=payment_id)
    messages.success(request, _outcome(answered))
    return htmx.after_action(request, redirect_back(request, answered.get_absolute_url()), Topic.BOOKS)


def _statement_page(
    request: PlayerRequest, other: User, form: PaymentForm | None = None, status: int = 200
) -> HttpResponse:
    if request.htmx:
        return _statement_part(request, other, "record" if form else request.htmx.target, form)
    player = request.user
    last_seen = _newest_payment(player, other)  # first, so that it never covers one that the page lacks
    books = statements.Statement(player, other)
    context = _standing(player, other, books.balance) | _lines(request, other, books)
    context["form"] = form or _blank_form(other, context["left"], last_seen)
    return render(request, _STATEMENT, context, status=status)


def _statement_part(
    request: PlayerRequest, other: User, part: str | None, form: PaymentForm | None = None
) -> HttpResponse:
    """Returns one region of the statement, reading only what that region shows."""
    player = request.user
    if part == "standing":
        context = _standing(player, other, balance_between(player, other))
    elif part == "lines":
        context = _lines(request, other, statements.Statement(player, other))
    elif part == "record" and form:
        context = {"form": form}
    elif part == "record":
        left = _standing(player, other, balance_between(player, other))["left"]
        context = {"form": _blank_form(other, left, _newest_payment(player, other))}
    else:
        raise Http404
    return render(request, f"{_STATEMENT}#{part}", context)


def _standing(player: User, other: User, balance: int) -> dict[str, Any]:
    pending = list(payments.pending_between(player, other))
    left = balance + sum(each.effect_on(player) for each in pending)
    is_owed = balance > 0 and left > 0
    can_pay = balance < 0 and left < 0 and other.is_active
    return {
        "other": other,
        "balance": balance,
        "left": left,
        "pending": [_waiting(each, player, balance) for each in pending],
        "settle_form": SettleForm(initial={"cents": left}, auto_id=False) if is_owed or can_pay else None,
    }


def _lines(request: PlayerRequest, other: User, books: statements.Statement) -> dict[str, Any]:
    unbooked = Payment.objects.between(request.user, other).filter(
        status__in=(Payment.Status.DECLINED, Payment.Status.WITHDRAWN)
    )
    return {
        "other": other,
        "page": books.page(request.GET.get("page")),
        "chart": books.chart(),
        "unbooked": unbooked.order_by("-pk")[:UNBOOKED_SHOWN],
    }


def _blank_form(other: User, left: int, last_seen: int) -> PaymentForm:
    if left > 0 or not other.is_active:
        likely_payer = "them"
    elif left < 0:
        likely_payer = "me"
    else:
        likely_payer = None
    return PaymentForm(initial={"payer": likely_payer, "last_seen": last_seen})


def _waiting(payment: Payment, player: User, balance: int) -> dict[str, object]:
    """Returns the payment, with the balance as it would be once the payment counts."""
    after = balance + payment.effect_on(player)
    return {"payment": payment, "other": payment.other(player), "after": after}


def _newest_payment(player: User, other: User) -> int:
    return Payment.objects.between(player, other).aggregate(newest=Max("pk", default=0))["newest"]


def _outcome(payment: Payment) -> str:
    amount = format_money(payment.cents)
    if payment.status == Payment.Status.PENDING:
        return f"Your payment of {amount} is recorded. It counts once {payment.receiver} confirms it."
    if payment.status == Payment.Status.CONFIRMED:
        return f"The payment of {amount} from {payment.payer} is in the books."
    return f"The payment of {amount} was {payment.status}, and does not count."
