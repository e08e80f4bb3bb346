import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('games', '0005_own_order_and_pointers'),
        ('ledger', '0002_payment_steps'),
    ]

    operations = [
        migrations.AddField(
            model_name='dispute',
            name='cause',
            field=models.CharField(blank=True, choices=[('payment_booked', 'The payment was booked'), ('payment_reversed', 'The payment was reversed'), ('payment_withdrawn', 'The payment was withdrawn'), ('recorded_twice', 'The payment was recorded twice, and counts once'), ('series_voided', 'The series was voided'), ('game_as_asked', 'Another dispute left the game as was asked here')], max_length=20),
        ),
        migrations.AddField(
            model_name='dispute',
            name='reason_key',
            field=models.TextField(default=''),
        ),
        migrations.AddField(
            model_name='ruling',
            name='same_as',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='ledger.payment'),
        ),
        migrations.AlterField(
            model_name='dispute',
            name='status',
            field=models.CharField(choices=[('open', 'Open'), ('withdrawn', 'Withdrawn'), ('conceded', 'Conceded'), ('ruled', 'Ruled'), ('settled', 'Settled')], default='open', max_length=10),
        ),
    ]
