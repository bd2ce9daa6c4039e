"""Tasks and lines that hold several entries, entries that carry their work, and imports that can be undone."""

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("web", "0002_hand_over_keys"),)

    operations = (
        migrations.CreateModel(
            name="Batch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("kind", models.CharField(max_length=12)),
                ("source", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("preview", "Preview"), ("applied", "Applied"), ("undone", "Undone")],
                        default="preview",
                        max_length=8,
                    ),
                ),
                ("rows", models.JSONField()),
                ("notes", models.JSONField(default=list)),
                ("changes", models.JSONField(default=list)),
                ("summary", models.TextField(blank=True)),
            ],
            options={
                "ordering": ("-id",),
            },
        ),
        migrations.CreateModel(
            name="Upload",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("media_type", models.CharField(max_length=40)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="task",
            name="one_task_a_pair",
        ),
        migrations.RemoveConstraint(
            model_name="task",
            name="one_judge_at_once",
        ),
        migrations.AddField(
            model_name="entry",
            name="attributes",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="entry",
            name="busy_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="people",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="entry",
            name="text",
            field=models.TextField(blank=True, max_length=100000),
        ),
        migrations.AddField(
            model_name="event",
            name="ask",
            field=models.CharField(
                choices=[
                    ("score", "Score each entry"),
                    ("walk", "Say which is better: this entry or the last"),
                    ("pair", "Say which is better: two side by side"),
                    ("order", "See a few entries and put them in order"),
                ],
                default="score",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="order_size",
            field=models.PositiveIntegerField(
                default=4,
                validators=[django.core.validators.MinValueValidator(3), django.core.validators.MaxValueValidator(8)],
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="prompt",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="judge",
            name="email",
            field=models.CharField(blank=True, max_length=254),
        ),
        migrations.AddField(
            model_name="judge",
            name="notice",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="judge",
            name="on_break",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="line",
            name="others",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="round",
            name="size",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="task",
            name="others",
            field=models.JSONField(default=list),
        ),
        migrations.AlterField(
            model_name="event",
            name="high",
            field=models.IntegerField(
                default=10,
                validators=[
                    django.core.validators.MinValueValidator(-100),
                    django.core.validators.MaxValueValidator(1000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="low",
            field=models.IntegerField(
                default=1,
                validators=[
                    django.core.validators.MinValueValidator(-100),
                    django.core.validators.MaxValueValidator(1000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="min_reviews",
            field=models.PositiveIntegerField(
                default=2,
                validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(100)],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="mode",
            field=models.CharField(
                choices=[
                    ("continuous", "Continuously: each judge gets one task at a time"),
                    ("rounds", "In rounds: you preview and deal a batch to every judge"),
                ],
                default="continuous",
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="release_minutes",
            field=models.PositiveIntegerField(
                default=15,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="top",
            field=models.PositiveIntegerField(
                default=3,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="track_top",
            field=models.PositiveIntegerField(
                default=1,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="judge",
            name="load",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[
                    django.core.validators.MinValueValidator(0),
                    django.core.validators.MaxValueValidator(10000),
                ],
            ),
        ),
        migrations.AlterField(
            model_name="line",
            name="kind",
            field=models.CharField(
                choices=[
                    ("score", "Score"),
                    ("compare", "Compare"),
                    ("retract", "Retract"),
                    ("busy", "Busy"),
                    ("absent", "Absent"),
                    ("conflict", "Conflict"),
                    ("change", "Change"),
                    ("remark", "Remark"),
                ],
                max_length=8,
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(fields=("judge", "entry", "others"), name="one_task_a_question"),
        ),
        migrations.AddField(
            model_name="batch",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="batches", to="web.event"
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="batch",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="uploads", to="web.batch"
            ),
        ),
        migrations.AddField(
            model_name="upload",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="uploads", to="web.event"
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="file",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="entries",
                to="web.upload",
            ),
        ),
    )
