"""What is stored. `Line` is the record of an event; a `Task` only says who is to look at what."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone


class Event(models.Model):
    class Mode(models.TextChoices):
        CONTINUOUS = "continuous", "Continuously: each judge gets one next entry at a time"
        ROUNDS = "rounds", "In rounds: you preview and deal a batch to every judge"

    name = models.CharField(max_length=120)
    low = models.IntegerField(default=1)
    high = models.IntegerField(default=10)
    criteria = models.JSONField(default=list)  # [name, weight] pairs: PostgreSQL would reorder a mapping
    top = models.PositiveIntegerField(default=3)
    track_top = models.PositiveIntegerField(default=1)
    aim_at_tracks = models.BooleanField(default=False)
    mode = models.CharField(max_length=12, choices=Mode, default=Mode.CONTINUOUS)
    min_reviews = models.PositiveIntegerField(default=2)
    release_minutes = models.PositiveIntegerField(default=15)
    is_open = models.BooleanField(default=False)
    is_rehearsal = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0)  # rises with every line of the log, so with every change
    created = models.DateTimeField(default=timezone.now)

    @property
    def weights(self) -> dict[str, float]:
        return dict(self.criteria)

    @property
    def is_continuous(self) -> bool:
        return self.mode == self.Mode.CONTINUOUS

    @property
    def panel(self) -> models.QuerySet[Judge]:
        """The judges who can be dealt entries."""
        return self.judges.filter(voided=False, revoked=False)


class Named(models.Model):
    name = models.CharField(max_length=300)
    folded = models.TextField()  # the name without case or stray spaces, which is how the library tells names apart

    class Meta:
        abstract = True
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["event", "folded"], name="one_%(class)s_a_name"),)

    def __str__(self) -> str:
        return self.name


class Entry(Named):
    event = models.ForeignKey(Event, models.CASCADE, related_name="entries")
    table = models.CharField(max_length=60, blank=True)
    tracks = models.JSONField(default=list, blank=True)
    url = models.URLField(max_length=500, blank=True)
    withdrawn = models.BooleanField(default=False)
    absent_at = models.DateTimeField(null=True)
    reviews = models.PositiveIntegerField(default=0)  # kept by `queries.recount`, so that dealing need not read the log


class Judge(Named):
    event = models.ForeignKey(Event, models.CASCADE, related_name="judges")
    load = models.PositiveIntegerField(null=True, blank=True)  # the most entries over the whole event
    tracks = models.JSONField(default=list, blank=True)  # none means all
    voided = models.BooleanField(default=False)
    revoked = models.BooleanField(default=False)

    def covers(self, tracks: Iterable[str]) -> bool:
        return not self.tracks or any(track in self.tracks for track in tracks)


class Conflict(models.Model):
    judge = models.ForeignKey(Judge, models.CASCADE, related_name="conflicts")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="conflicts")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["judge", "entry"], name="one_conflict_a_pair"),)


class Round(models.Model):
    class State(models.TextChoices):
        PREVIEW = "preview"
        OPEN = "open"
        CLOSED = "closed"

    event = models.ForeignKey(Event, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=8, choices=State, default=State.PREVIEW)
    plan = models.JSONField(default=list)  # [judge id, entry id, reason]
    notes = models.JSONField(default=list)


class Task(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        BUSY = "busy"
        ABSENT = "absent"
        RELEASED = "released"

    event = models.ForeignKey(Event, models.CASCADE, related_name="tasks", db_index=False)
    judge = models.ForeignKey(Judge, models.CASCADE, related_name="tasks")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="tasks")
    round = models.ForeignKey(Round, models.CASCADE, related_name="tasks", null=True)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    reason = models.TextField(blank=True)
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=["event", "state"]),)
        constraints = (
            models.UniqueConstraint(fields=["judge", "entry"], name="one_task_a_pair"),
            models.UniqueConstraint(fields=["entry"], condition=Q(state="open", round=None), name="one_judge_at_once"),
            models.UniqueConstraint(fields=["judge"], condition=Q(state="open", round=None), name="one_entry_at_once"),
        )


class Line(models.Model):
    """One line of the log. A pair's last `score` or `retract` line is its judgment."""

    class Kind(models.TextChoices):
        SCORE = "score"
        RETRACT = "retract"
        BUSY = "busy"
        ABSENT = "absent"
        CONFLICT = "conflict"
        CHANGE = "change"  # anything else that the organiser does, in words

    JUDGMENTS: ClassVar = (Kind.SCORE, Kind.RETRACT)

    event = models.ForeignKey(Event, models.CASCADE, related_name="lines")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=8, choices=Kind)
    judge = models.ForeignKey(Judge, models.RESTRICT, related_name="lines", null=True)
    entry = models.ForeignKey(Entry, models.RESTRICT, related_name="lines", null=True)
    marks = models.JSONField(default=list)  # in the order of the event's criteria
    note = models.TextField(blank=True)
    by_organiser = models.BooleanField(default=True)
    stamp = models.CharField(max_length=32, blank=True)  # names the form that was sent, so that a resend is known

    class Meta:
        ordering = ("id",)
        indexes = (models.Index(fields=["judge", "entry"]),)

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("The log is append-only.")
        super().save(*args, **kwargs)


class Snapshot(models.Model):
    """Published results, with all that is needed to compute them again."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="snapshots")
    at = models.DateTimeField(default=timezone.now)
    version = models.PositiveIntegerField()
    settings = models.JSONField()
    inputs = models.JSONField()  # the CSV files that were ranked, by name
    boards = models.JSONField()

    class Meta:
        ordering = ("-id",)
        constraints = (models.UniqueConstraint(fields=["event", "version"], name="one_snapshot_a_version"),)
