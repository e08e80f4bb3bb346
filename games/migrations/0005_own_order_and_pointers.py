from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0004_reminder_queue"),
    ]

    operations = [
        migrations.AddField(
            model_name="seat",
            name="own_order",
            field=models.CharField(blank=True, db_default="", default="", max_length=100),
        ),
        migrations.AddField(
            model_name="seat",
            name="pointers",
            field=models.PositiveSmallIntegerField(
                choices=[(0, "None"), (1, "Shown"), (2, "Closed")], db_default=0, default=0
            ),
        ),
        migrations.AddIndex(
            model_name="seat",
            index=models.Index(
                condition=models.Q(("pointers__gt", 0)), fields=["player"], name="seats_with_pointers"
            ),
        ),
    ]
