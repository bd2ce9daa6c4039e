# ruff: noqa: RUF012
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120)),
                ("low", models.IntegerField(default=1)),
                ("high", models.IntegerField(default=10)),
                ("criteria", models.JSONField(default=list)),
                ("top", models.PositiveIntegerField(default=3)),
                ("track_top", models.PositiveIntegerField(default=1)),
                ("aim_at_tracks", models.BooleanField(default=False)),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("continuous", "Continuously: each judge gets one next entry at a time"),
                            ("rounds", "In rounds: you preview and deal a batch to every judge"),
                        ],
                        default="continuous",
                        max_length=12,
                    ),
                ),
                ("min_reviews", models.PositiveIntegerField(default=2)),
                ("release_minutes", models.PositiveIntegerField(default=15)),
                ("is_open", models.BooleanField(default=False)),
                ("is_rehearsal", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=0)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("folded", models.TextField()),
                ("table", models.CharField(blank=True, max_length=60)),
                ("tracks", models.JSONField(blank=True, default=list)),
                ("url", models.URLField(blank=True, max_length=500)),
                ("withdrawn", models.BooleanField(default=False)),
                ("absent_at", models.DateTimeField(null=True)),
                ("reviews", models.PositiveIntegerField(default=0)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="web.event"
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Judge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("folded", models.TextField()),
                ("load", models.PositiveIntegerField(blank=True, null=True)),
                ("tracks", models.JSONField(blank=True, default=list)),
                ("voided", models.BooleanField(default=False)),
                ("revoked", models.BooleanField(default=False)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="judges", to="web.event"
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Conflict",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="conflicts", to="web.entry"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="conflicts", to="web.judge"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Line",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("score", "Score"),
                            ("retract", "Retract"),
                            ("busy", "Busy"),
                            ("absent", "Absent"),
                            ("conflict", "Conflict"),
                            ("change", "Change"),
                        ],
                        max_length=8,
                    ),
                ),
                ("marks", models.JSONField(default=list)),
                ("note", models.TextField(blank=True)),
                ("by_organiser", models.BooleanField(default=True)),
                ("stamp", models.CharField(blank=True, max_length=32)),
                (
                    "entry",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="lines", to="web.entry"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lines", to="web.event"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.RESTRICT, related_name="lines", to="web.judge"
                    ),
                ),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Round",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[("preview", "Preview"), ("open", "Open"), ("closed", "Closed")],
                        default="preview",
                        max_length=8,
                    ),
                ),
                ("plan", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="rounds", to="web.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("version", models.PositiveIntegerField()),
                ("settings", models.JSONField()),
                ("inputs", models.JSONField()),
                ("boards", models.JSONField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="snapshots", to="web.event"
                    ),
                ),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Key",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("link", "Link"), ("cookie", "Cookie"), ("join", "Join"), ("results", "Results")],
                        max_length=8,
                    ),
                ),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="web.event"
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="web.judge"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="keys", to="web.snapshot"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("done", "Done"),
                            ("busy", "Busy"),
                            ("absent", "Absent"),
                            ("released", "Released"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="web.entry"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tasks",
                        to="web.event",
                    ),
                ),
                (
                    "judge",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="web.judge"
                    ),
                ),
                (
                    "round",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="tasks", to="web.round"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("event", "folded"), name="one_entry_a_name"),
        ),
        migrations.AddConstraint(
            model_name="judge",
            constraint=models.UniqueConstraint(fields=("event", "folded"), name="one_judge_a_name"),
        ),
        migrations.AddConstraint(
            model_name="conflict",
            constraint=models.UniqueConstraint(fields=("judge", "entry"), name="one_conflict_a_pair"),
        ),
        migrations.AddIndex(
            model_name="line",
            index=models.Index(fields=["judge", "entry"], name="web_line_judge_i_804888_idx"),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("event", "version"), name="one_snapshot_a_version"),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(fields=["event", "state"], name="web_task_event_i_e8c691_idx"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("judge", "entry"), name="one_task_a_pair"),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("round", None), ("state", "open")), fields=("entry",), name="one_judge_at_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                condition=models.Q(("round", None), ("state", "open")), fields=("judge",), name="one_entry_at_once"
            ),
        ),
    ]
