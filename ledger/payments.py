"""Recording money that changed hands outside the site."""

import unicodedata
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone

from accounts.models import User
from ginricky.lib import limits
from ginricky.lib.events import announce
from ginricky.lib.money import format_money
from ginricky.lib.refusals import Code, Conflict, Refused, throttle
from ledger import scores
from ledger.amounts import check_amount
from ledger.balances import balance_between, have_played
from ledger.events import PaymentAnswered, PaymentRecorded, PaymentRuledOn
from ledger.models import Entry, Payment

Status = Payment.Status
_KEY_REUSED = "This form has already recorded a different payment. Send it again to record this one too."


def record(
    *,
    player: User,
    other: User,
    player_paid: bool,
    cents: int,
    note: str = "",
    request_key: UUID,
    last_seen: int | None = None,
) -> Payment:
    """Counts at once if `player` received it. `last_seen` is the newest payment that the form knew of."""
    throttle(limits.PAYMENTS, player.pk)
    payment = _draft(player, other, player_paid, cents, note, request_key)
    with transaction.atomic():
        _lock_pair(player.pk, other.pk)
        if first := _already_recorded(payment):
            return first
        _refuse_doubles(payment, last_seen)
        return _save(payment)


def settle(*, player: User, other: User, cents: int, request_key: UUID) -> Payment | None:
    """Pay off `cents`, the open amount that the player was shown. Returns None if nothing is left to pay."""
    throttle(limits.PAYMENTS, player.pk)
    payment = _draft(player, other, cents < 0, abs(cents), "", request_key) if cents else None
    with transaction.atomic():
        _lock_pair(player.pk, other.pk)
        if payment and (first := _already_recorded(payment)):
            return first
        waiting = list(pending_between(player, other))
        left = balance_between(player, other) + sum(each.effect_on(player) for each in waiting)
        if left != cents and left:
            raise Conflict(
                f"The balance has changed: {format_money(abs(left))} is open now. Nothing was recorded."
            )
        if payment and left:
            return _save(payment)
        # Both pressed Settle: the receiver's press vouches for the payment that the payer just recorded.
        same = next((each for each in waiting if each.receiver == player and each.cents == cents), None)
        return same and confirm(player=player, payment_id=same.pk)


@transaction.atomic
def confirm(*, player: User, payment_id: int) -> Payment:
    return _answer(player, payment_id, Status.CONFIRMED)


@transaction.atomic
def decline(*, player: User, payment_id: int) -> Payment:
    return _answer(player, payment_id, Status.DECLINED)


@transaction.atomic
def withdraw(*, player: User, payment_id: int) -> Payment:
    return _answer(player, payment_id, Status.WITHDRAWN)


@transaction.atomic
def reverse(*, payment_id: int, by: User, reason: str) -> Payment:
    """Cancel a confirmed payment with a new entry. The caller checks who may, and tells the players."""
    if not reason.strip():
        raise Refused("A reversal needs a reason.")
    payment = _lock(payment_id)
    if payment.status != Status.CONFIRMED:
        raise Conflict(f"That payment is {payment.status}, so there is nothing to reverse.")
    scores.reverse(payment.entries.get(), by=by, reason=reason)
    payment.status = Status.REVERSED
    payment.save(update_fields=["status"])
    announce(PaymentRuledOn(payment, by))
    return payment


def count_anyway(payment: Payment, *, by: User, reason: str) -> None:
    """Book a payment that its receiver has not confirmed. The caller holds its lock, and checks who may."""
    payment.status, payment.answered_at = Status.CONFIRMED, timezone.now()
    payment.save(update_fields=["status", "answered_at"])
    _book(payment, by, reason)
    announce(PaymentRuledOn(payment, by))


def payment_for(player: User, payment_id: int) -> Payment:
    if payment := Payment.objects.of(player).with_players().filter(pk=payment_id).first():
        return payment
    raise Http404


def pending_between(player: User, other: User) -> QuerySet[Payment]:
    return Payment.objects.between(player, other).pending()


def tidy_note(note: str) -> str:
    note = "\n".join(note.strip().splitlines())
    for character in note:
        if unicodedata.category(character) in ("Cc", "Cs") and character not in "\n\t":
            raise Refused(f"The note holds a character that is not text (U+{ord(character):04X}).")
    if len(note) > limits.NOTE_LENGTH:
        raise Refused(f"A note can have {limits.NOTE_LENGTH} characters; this one has {len(note):,}.")
    return note


def _draft(player: User, other: User, player_paid: bool, cents: int, note: str, key: UUID) -> Payment:
    if not have_played(player, other):
        raise Refused(f"You have not played {other}, so you share no books.", code=Code.NO_SHARED_BOOKS)
    if other.is_computer:
        raise Refused("The computer never plays for money.", code=Code.NO_SHARED_BOOKS)
    payer, receiver = (player, other) if player_paid else (other, player)
    return Payment(
        payer=payer,
        receiver=receiver,
        cents=check_amount(cents),
        note=tidy_note(note),
        recorded_by=player,
        request_key=key,
    )


def _lock_pair(*player_ids: int) -> None:
    """A pair's payments queue on the row of its older account. Games do not wait for this lock."""
    User.objects.select_for_update(no_key=True).only("pk").get(pk=min(player_ids))


def _lock(payment_id: int) -> Payment:
    try:
        return Payment.objects.select_for_update(no_key=True).get(pk=payment_id)
    except Payment.DoesNotExist:
        raise Http404 from None


def _already_recorded(payment: Payment) -> Payment | None:
    first = Payment.objects.filter(recorded_by=payment.recorded_by, request_key=payment.request_key).first()
    contents = ("payer_id", "receiver_id", "cents", "note")
    if first and any(getattr(first, name) != getattr(payment, name) for name in contents):
        raise Conflict(_KEY_REUSED, code=Code.KEY_REUSED)
    return first


def _refuse_doubles(payment: Payment, last_seen: int | None) -> None:
    """One payment told twice, from two tabs or by both players, comes with two keys."""
    same_way = Payment.objects.filter(payer=payment.payer, receiver=payment.receiver)
    if payment.recorded_by == payment.receiver and same_way.pending().filter(cents=payment.cents).exists():
        raise Conflict(
            f"{payment.payer} has already recorded paying you {format_money(payment.cents)}. "
            "Confirm that payment; if this is a second one, record it afterwards.",
            code=Code.POSSIBLE_DOUBLE,
        )
    if last_seen is None:
        return
    if unseen := same_way.filter(pk__gt=last_seen, status__in=(Status.PENDING, Status.CONFIRMED)).last():
        raise Conflict(
            f"A payment of {format_money(unseen.cents)} from {unseen.payer} was recorded after you opened "
            "this form. If yours is another one, send the form again.",
            code=Code.POSSIBLE_DOUBLE,
        )


def _save(payment: Payment) -> Payment:
    if payment.recorded_by == payment.receiver:
        payment.status, payment.answered_at = Status.CONFIRMED, timezone.now()
    elif not payment.receiver.is_active:
        raise Refused(
            f"{payment.receiver} no longer plays here, so cannot confirm a payment from you.",
            code=Code.PLAYER_GONE,
        )
    elif (
        Payment.objects.filter(payer=payment.payer, receiver=payment.receiver).pending().count()
        >= limits.PENDING_PAYMENTS
    ):
        raise Refused(
            f"{limits.PENDING_PAYMENTS} of your payments are waiting for {payment.receiver}, "
            "which is the limit. Withdraw one, or wait for an answer.",
            code=Code.LIMIT_REACHED,
        )
    try:
        payment.save()
    except IntegrityError:  # the same key at the same instant, under another pair's lock
        raise Conflict(_KEY_REUSED, code=Code.KEY_REUSED) from None
    if payment.status == Status.CONFIRMED:
        _book(payment)
    announce(PaymentRecorded(payment, payment.recorded_by))
    return payment


def _answer(player: User, payment_id: int, answer: Payment.Status) -> Payment:
    found = payment_for(player, payment_id)
    _lock_pair(found.payer_id, found.receiver_id)
    payment = _lock(payment_id)
    if answer == Status.WITHDRAWN and player != payment.recorded_by:
        raise Refused(
            f"Only {payment.recorded_by}, who recorded this payment, can withdraw it.",
            code=Code.NOT_YOURS_TO_ANSWER,
        )
    if answer != Status.WITHDRAWN and player != payment.receiver:
        raise Refused(
            f"Only {payment.receiver} can say whether this payment arrived.", code=Code.NOT_YOURS_TO_ANSWER
        )
    if payment.status == answer:
        return payment
    if payment.status != Status.PENDING:
        raise Conflict(f"That payment has already been {payment.status}.", code=Code.ALREADY_ANSWERED)
    payment.status, payment.answered_at = answer, timezone.now()
    payment.save(update_fields=["status", "answered_at"])
    if answer == Status.CONFIRMED:
        _book(payment)
    announce(PaymentAnswered(payment, player))
    return payment


def _book(payment: Payment, by: User | None = None, reason: str = "") -> None:
    Entry.objects.create(
        debtor=payment.receiver,
        creditor=payment.payer,
        cents=payment.cents,
        kind=Entry.Kind.PAYMENT,
        payment=payment,
        made_by=by,
        reason=reason,
    )
