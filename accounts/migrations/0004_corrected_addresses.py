from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery


def fill_in(apps, schema_editor):
    """An address that was corrected before it was confirmed left the player's own field blank."""
    addresses = apps.get_model("account", "EmailAddress").objects.filter(user=OuterRef("pk"))
    first = addresses.order_by("-verified", "-pk").values("email")[:1]
    players = apps.get_model("accounts", "User").objects.using(schema_editor.connection.alias)
    players.filter(Exists(addresses), email="").update(email=Subquery(first))


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_token_request_key"), ("account", "0001_initial")]
    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
