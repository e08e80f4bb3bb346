"""Writes down the steps that earlier payments and their entries vouch for. An overwritten decline is lost."""

from django.db import migrations


def steps_of(payment):
    """Yields each one's kind, who took it, when, and why."""
    entries = sorted(payment.entries.all(), key=lambda entry: entry.pk)
    yield "recorded", payment.recorded_by_id, payment.created_at, ""
    if payment.status == "declined":
        yield "declined", payment.receiver_id, payment.answered_at, ""
    elif payment.status == "withdrawn":
        yield "withdrawn", payment.recorded_by_id, payment.answered_at, ""
    for entry in entries:
        if entry.corrects_id:
            yield "reversed", entry.made_by_id, entry.created_at, entry.reason
        elif entry.made_by_id:
            yield "counted", entry.made_by_id, entry.created_at, entry.reason
        elif payment.recorded_by_id != payment.receiver_id:
            yield "confirmed", payment.receiver_id, payment.answered_at, ""


def write_steps(apps, schema_editor):
    Payment, PaymentStep = apps.get_model("ledger", "Payment"), apps.get_model("ledger", "PaymentStep")
    payments = Payment.objects.order_by("pk").prefetch_related("entries").iterator(500)
    steps = [
        PaymentStep(payment_id=payment.pk, kind=kind, by_id=by, at=at, reason=reason)
        for payment in payments
        for kind, by, at, reason in steps_of(payment)
    ]
    PaymentStep.objects.bulk_create(steps, 500)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0002_payment_steps")]

    operations = [migrations.RunPython(write_steps, migrations.RunPython.noop)]
