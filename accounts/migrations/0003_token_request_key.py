from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_invitations_and_reminders")]
    operations = [
        migrations.AddField(model_name="apitoken", name="request_key", field=models.UUIDField(null=True)),
        migrations.AddConstraint(
            model_name="apitoken",
            constraint=models.UniqueConstraint(fields=("player", "request_key"), name="token_is_requested_once"),
        ),
    ]
