from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_notices_of_messages_and_clubs")]

    operations = [
        migrations.AddField("user", "back_on", models.DateField(blank=True, editable=False, null=True)),
        migrations.AddField("user", "away_until", models.DateTimeField(blank=True, editable=False, null=True)),
    ]
