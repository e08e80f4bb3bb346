from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("games", "0003_invitations_and_reminders"),
    ]

    operations = [
        migrations.AddField(
            model_name="game",
            name="reminder_due_at",
            field=models.DateTimeField(null=True),
        ),
    ]
