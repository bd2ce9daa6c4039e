"""Decisions as they were made. None is ever changed: other rules, or a draw, make another."""

from __future__ import annotations

from django.db import models


class Decision(models.Model):
    """On an `event`, or on a `dataset` read and ranked by the `analysis` settings. `rules` are as typed."""

    event = models.ForeignKey("web.Event", models.CASCADE, null=True, related_name="decisions")
    dataset = models.ForeignKey("studio.DataSet", models.CASCADE, null=True, related_name="decisions")
    announced = models.OneToOneField("self", models.CASCADE, null=True, related_name="drawn")
    title = models.TextField()
    rules = models.JSONField()
    entries_name = models.CharField(max_length=255, blank=True)
    summary = models.JSONField()  # See `work.Made`.
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("-id",)


class Document(models.Model):
    """The record, a report or a table of a decision, or the list of entries that it was given."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=40)
    content = models.BinaryField()


class Letter(models.Model):
    """An entrant's page, and the hash of the secret in its link."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="letters")
    digest = models.CharField(max_length=64, unique=True)
    page = models.TextField()
    policy = models.TextField()
