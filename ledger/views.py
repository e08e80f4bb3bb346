from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Max
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Notice, User
from accounts.notifications.inbox import mark_read
from accounts.web import PlayerRequest
from ginricky.lib import exports, limits
from ginricky.lib.money import format_money
from ginricky.lib.refusals import Conflict, Refused, throttle
from ginricky.lib.web import redirect_back, shows_a_form
from ledger import payments, statements
from ledger.balances import balance_between, balances_of, past_opponent
from ledger.forms import PaymentForm, SettleForm
from ledger.models import Payment

UNBOOKED_SHOWN = 10


@login_required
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
    return render(request, "ledger/balances.html", context)


@login_required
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
    return redirect("statement", other.pk)


@login_required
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
    return redirect("statement", other.pk)


@login_required
@require_safe
def statement_file(request: PlayerRequest, other_id: int, form: str) -> HttpResponseBase:
    other = past_opponent(request.user, other_id)
    throttle(limits.DOWNLOADS, request.user.pk)
    about = {"player": request.user.username, "opponent": other.username}
    return exports.table_response(f"statement {other}", form, statements.table(request.user, other), **about)


@login_required
@require_safe
def payment(request: PlayerRequest, payment_id: int) -> HttpResponse:
    found = payments.payment_for(request.user, payment_id)
    mark_read(request.user, kind=Notice.Kind.PAYMENT, url=found.get_absolute_url())
    context = {
        "payment": found,
        "waiting": _waiting(found, request.user, balance_between(request.user, found.other(request.user))),
        "reversal": found.entries.exclude(corrects=None).select_related("made_by").first(),
    }
    return render(request, "ledger/payment.html", context)


@login_required
@require_POST
def answer(request: PlayerRequest, payment_id: int, service: Callable[..., Payment]) -> HttpResponse:
    answered = service(player=request.user, payment_id=payment_id)
    messages.success(request, _outcome(answered))
    return redirect_back(request, answered.get_absolute_url())


def _statement_page(
    request: PlayerRequest, other: User, form: PaymentForm | None = None, status: int = 200
) -> HttpResponse:
    player = request.user
    last_seen = _newest_payment(player, other)  # first, so that it never covers one that the page lacks
    books = statements.Statement(player, other)
    pending = list(payments.pending_between(player, other))
    left = books.balance + sum(each.effect_on(player) for each in pending)
    unbooked = Payment.objects.between(player, other).filter(
        status__in=(Payment.Status.DECLINED, Payment.Status.WITHDRAWN)
    )
    likely_payer = "me" if left < 0 and other.is_active else "them" if left or not other.is_active else None
    can_settle = left * books.balance > 0 and (left > 0 or other.is_active)
    context = {
        "other": other,
        "balance": books.balance,
        "left": left,
        "page": books.page(request.GET.get("page")),
        "chart": books.chart(),
        "pending": [_waiting(each, player, books.balance) for each in pending],
        "unbooked": unbooked.order_by("-pk")[:UNBOOKED_SHOWN],
        "settle_form": SettleForm(initial={"cents": left}, auto_id=False) if can_settle else None,
        "form": form or PaymentForm(initial={"payer": likely_payer, "last_seen": last_seen}),
    }
    return render(request, "ledger/statement.html", context, status=status)


def _waiting(payment: Payment, player: User, balance: int) -> dict[str, object]:
    """A payment, with the balance as it would be once the payment counts."""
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
