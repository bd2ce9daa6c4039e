"""Take over the table of keys, which stays as it is."""

from django.db import migrations, models
from django.utils import timezone

KINDS = [("link", "Link"), ("cookie", "Cookie"), ("join", "Join"), ("results", "Results")]
FIELDS: list[tuple[str, models.Field]] = [  # type: ignore[type-arg]
    ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
    ("digest", models.CharField(max_length=64, unique=True)),
    ("kind", models.CharField(choices=KINDS, max_length=8)),
    ("created", models.DateTimeField(default=timezone.now)),
    *(
        (owner, models.ForeignKey(f"web.{owner}", models.CASCADE, related_name="keys", null=True))
        for owner in ("judge", "event", "snapshot")
    ),
]


class Migration(migrations.Migration):
    dependencies = (("web", "0002_hand_over_keys"),)
    operations = (
        migrations.SeparateDatabaseAndState(
            state_operations=[migrations.CreateModel("Key", FIELDS, {"db_table": "web_key"})]
        ),
    )
