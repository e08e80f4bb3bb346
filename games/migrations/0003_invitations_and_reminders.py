from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0002_disputes'),
    ]

    operations = [
        migrations.AddField(
            model_name='game',
            name='reminded_of',
            field=models.DateTimeField(null=True),
        ),
    ]
