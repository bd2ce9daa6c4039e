"""What is stored. `Line` is the record of an event; a `Task` only says who is to look at what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

MOST_TEXT = 100_000  # characters, which is some forty pages
MOST_ORDERED = 50  # entries in one order

Question = tuple[int, ...]  # the id of a judge, then those of the entries in the order that she was shown them


def _between(least: int, most: int) -> list[Any]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Event(models.Model):
    class Ask(models.TextChoices):
        SCORE = "score", "Score each entry"
        WALK = "walk", "Say which is better: this entry or the last"
        PAIR = "pair", "Say which is better: two side by side"
        ORDER = "order", "See a few entries and put them in order"
        PLACE = "place", "Put what you have seen in order, one new entry at a time"

    class Mode(models.TextChoices):
        CONTINUOUS = "continuous", "Continuously: each judge gets one task at a time"
        ROUNDS = "rounds", "In rounds: you preview and deal a batch to every judge"

    name = models.CharField(max_length=120)
    ask = models.CharField(max_length=8, choices=Ask, default=Ask.SCORE)
    order_size = models.PositiveIntegerField(default=4, validators=_between(3, 8))
    low = models.IntegerField(default=1, validators=_between(-100, 1000))
    high = models.IntegerField(default=10, validators=_between(-100, 1000))
    criteria = models.JSONField(default=list)  # [name, weight] pairs: PostgreSQL would reorder a mapping
    top = models.PositiveIntegerField(default=3, validators=_between(1, 10_000))
    track_top = models.PositiveIntegerField(default=1, validators=_between(1, 10_000))
    aim_at_tracks = models.BooleanField(default=False)
    mode = models.CharField(max_length=12, choices=Mode, default=Mode.CONTINUOUS)
    prompt = models.CharField(max_length=300, blank=True)  # what judges are to compare the entries by
    min_reviews = models.PositiveIntegerField(default=2, validators=_between(1, 100))
    release_minutes = models.PositiveIntegerField(default=15, validators=_between(1, 10_000))
    is_open = models.BooleanField(default=False)
    is_rehearsal = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=0)  # rises with every change that may bear on the results
    created = models.DateTimeField(default=timezone.now)

    @property
    def title(self) -> str:
        """The name on whatever leaves the app, so that made-up results cannot pass for real ones."""
        return f"Rehearsal of {self.name}, with made-up judgments" if self.is_rehearsal else self.name

    @property
    def is_scored(self) -> bool:
        return self.ask == self.Ask.SCORE

    @property
    def is_ordered(self) -> bool:
        return self.ask in (self.Ask.ORDER, self.Ask.PLACE)

    @property
    def is_placing(self) -> bool:
        return self.ask == self.Ask.PLACE

    @property
    def meets_once(self) -> bool:
        """Whether a task repeats what its judge has seen, which is no further review of it."""
        return self.ask in (self.Ask.WALK, self.Ask.PLACE)

    def judged(self, shown: Sequence[int]) -> Sequence[int]:
        """The entries that a task is about. In placing, those before the last are her order so far."""
        return shown[-1:] if self.is_placing and len(shown) > 2 else shown

    @property
    def noun(self) -> str:
        """What one judgment is called."""
        return {"score": "score", "order": "order", "place": "order"}.get(self.ask, "comparison")

    @property
    def visits(self) -> int:
        """How many entries a task sends a judge to."""
        return {"pair": 2, "order": self.order_size}.get(self.ask, 1)

    @property
    def patience(self) -> timedelta:
        return timedelta(minutes=self.release_minutes)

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


class Batch(models.Model):
    """An import, or another change to many rows, which is previewed first and can be undone."""

    class State(models.TextChoices):
        PREVIEW = "preview"
        APPLIED = "applied"
        UNDONE = "undone"

    event = models.ForeignKey(Event, models.CASCADE, related_name="batches")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=12)
    source = models.TextField()
    state = models.CharField(max_length=8, choices=State, default=State.PREVIEW)
    rows = models.JSONField()  # as they were read
    notes = models.JSONField(default=list)
    changes = models.JSONField(default=list)  # once applied: each thing as it was before and after
    summary = models.TextField(blank=True)

    class Meta:
        ordering = ("-id",)


class Upload(models.Model):
    """An entry's image or PDF. It is kept in the database, so that a backup holds it."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="uploads")
    batch = models.ForeignKey(Batch, models.SET_NULL, related_name="uploads", null=True)  # one that may yet need it
    name = models.TextField()
    media_type = models.CharField(max_length=40)
    content = models.BinaryField()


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
    text = models.TextField(max_length=MOST_TEXT, blank=True)
    file = models.ForeignKey(Upload, models.SET_NULL, related_name="entries", null=True, blank=True)
    people = models.JSONField(default=list, blank=True)  # its authors' names and addresses
    attributes = models.JSONField(default=dict, blank=True)  # an import's other columns, such as an amount
    withdrawn = models.BooleanField(default=False)
    busy_at = models.DateTimeField(null=True, blank=True)
    absent_at = models.DateTimeField(null=True)
    reviews = models.PositiveIntegerField(default=0)  # kept by `tasks.recount`, so that dealing need not read the log


class Judge(Named):
    event = models.ForeignKey(Event, models.CASCADE, related_name="judges")
    load = models.PositiveIntegerField(null=True, blank=True, validators=_between(0, 10_000))  # tasks in all
    email = models.CharField(max_length=254, blank=True)
    tracks = models.JSONField(default=list, blank=True)  # none means all
    voided = models.BooleanField(default=False)
    revoked = models.BooleanField(default=False)
    on_break = models.BooleanField(default=False)
    notice = models.TextField(blank=True)  # why a task was taken back, until she has been told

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
    plan = models.JSONField(default=list)  # each a question followed by its reason
    size = models.PositiveIntegerField(default=0)  # as dealt; a task may pass to a later round
    notes = models.JSONField(default=list)


class Task(models.Model):
    """A judge is shown `entry`, and then in a comparison the `others`."""

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        BUSY = "busy"
        ABSENT = "absent"
        RELEASED = "released"

    event = models.ForeignKey(Event, models.CASCADE, related_name="tasks", db_index=False)
    judge = models.ForeignKey(Judge, models.CASCADE, related_name="tasks")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="tasks")
    others = models.JSONField(default=list)
    round = models.ForeignKey(Round, models.CASCADE, related_name="tasks", null=True)
    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    reason = models.TextField(blank=True)
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=["event", "state"]),)
        constraints = (
            models.UniqueConstraint(fields=["judge", "entry", "others"], name="one_task_a_question"),
            models.UniqueConstraint(fields=["judge"], condition=Q(state="open", round=None), name="one_entry_at_once"),
        )

    @property
    def shown(self) -> tuple[int, ...]:
        return (self.entry_id, *self.others)

    @property
    def question(self) -> Question:
        return (self.judge_id, *self.shown)


class Line(models.Model):
    """One line of the log. A question's last `score`, `compare` or `retract` line is its judgment.

    The kind gives the answer its type. A score's `marks` follow the event's criteria. A comparison's are the places of
    `entry` and the `others`, from 1 for the best, and equal places are a tie.
    """

    class Kind(models.TextChoices):
        SCORE = "score"
        COMPARE = "compare"
        RETRACT = "retract"
        BUSY = "busy"
        ABSENT = "absent"
        CONFLICT = "conflict"
        CHANGE = "change"  # anything else that the organiser does, in words
        REMARK = "remark"  # the same, where it has no bearing on the results

    ANSWERS: ClassVar = (Kind.SCORE, Kind.COMPARE)
    JUDGMENTS: ClassVar = (*ANSWERS, Kind.RETRACT)

    event = models.ForeignKey(Event, models.CASCADE, related_name="lines")
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=8, choices=Kind)
    judge = models.ForeignKey(Judge, models.RESTRICT, related_name="lines", null=True)
    entry = models.ForeignKey(Entry, models.RESTRICT, related_name="lines", null=True)
    others = models.JSONField(default=list)
    marks = models.JSONField(default=list)
    note = models.TextField(blank=True)
    by_organiser = models.BooleanField(default=True)
    stamp = models.CharField(max_length=32, blank=True)  # names the form that was sent, so that a resend is known

    class Meta:
        ordering = ("id",)
        indexes = (models.Index(fields=["judge", "entry"]),)

    @property
    def shown(self) -> tuple[int, ...]:
        return () if self.entry_id is None else (self.entry_id, *self.others)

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
