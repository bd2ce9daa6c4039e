"""One more way to judge."""

from django.db import migrations, models

WAYS = [
    ("score", "Score each entry"),
    ("walk", "Say which is better: this entry or the last"),
    ("pair", "Say which is better: two side by side"),
    ("order", "See a few entries and put them in order"),
    ("place", "Put what you have seen in order, one new entry at a time"),
]


class Migration(migrations.Migration):
    dependencies = (("web", "0004_round_sizes"),)
    operations = (migrations.AlterField("event", "ask", models.CharField(choices=WAYS, default="score", max_length=8)),)
