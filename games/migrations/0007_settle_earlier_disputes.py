"""Makes earlier disputes searchable, and closes those that have nothing left to decide."""

from django.db import migrations
from django.utils import timezone

from accounts.names import name_key


def cause_of(dispute):
    if payment := dispute.payment:
        if payment.status == "confirmed" and dispute.remedy == "count_payment":
            return "payment_booked"
        return {"withdrawn": "payment_withdrawn", "reversed": "payment_reversed"}.get(payment.status)
    if dispute.series.status == "voided":
        return "series_voided"
    score = dispute.game.score if dispute.game else None
    if score and (score.loser_id, score.points) == (dispute.loser_id, dispute.points):
        return "game_as_asked"
    return None


def settle(apps, schema_editor):
    Dispute = apps.get_model("games", "Dispute")
    for pk, reason in list(Dispute.objects.values_list("pk", "reason")):
        Dispute.objects.filter(pk=pk).update(reason_key=name_key(reason))
    for dispute in Dispute.objects.filter(status="open").select_related("payment", "series", "game__score"):
        if cause := cause_of(dispute):
            Dispute.objects.filter(pk=dispute.pk).update(status="settled", cause=cause, closed_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("games", "0006_settled_disputes")]

    operations = [migrations.RunPython(settle, migrations.RunPython.noop)]
