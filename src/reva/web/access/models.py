"""The secrets that let people in."""

from __future__ import annotations

from django.db import models
from django.utils import timezone

from reva.web.events.models import Event


class Key(models.Model):
    """The hash of a secret that is held in a link or a cookie. With no judge, a link or cookie is the organiser's."""

    class Kind(models.TextChoices):
        LINK = "link"
        COOKIE = "cookie"
        JOIN = "join"
        RESULTS = "results"

    digest = models.CharField(max_length=64, unique=True)
    kind = models.CharField(max_length=8, choices=Kind)
    judge = models.ForeignKey("web.Judge", models.CASCADE, related_name="keys", null=True)
    event = models.ForeignKey("web.Event", models.CASCADE, related_name="keys", null=True)
    snapshot = models.ForeignKey("web.Snapshot", models.CASCADE, related_name="keys", null=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        db_table = "web_key"

    @property
    def owning_event(self) -> Event | None:
        """None for the organiser's keys."""
        holder = self.judge or self.snapshot
        return holder.event if holder else self.event
