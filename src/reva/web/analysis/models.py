"""Uploads and what was made of them. All is in the database, so a backup holds it."""

from __future__ import annotations

from django.db import models


class DataSet(models.Model):
    """An upload. Its latest preview holds the options that it is read with."""

    name = models.CharField(max_length=255)
    choices = models.JSONField(default=dict)  # The methods and the cut, as last sent.
    created = models.DateTimeField(auto_now_add=True)


class Job(models.Model):
    """A task of `work`, its settings, and at the end either its result or a problem."""

    class Task(models.TextChoices):
        PREVIEW = "preview"
        ANALYSE = "analyse"
        DEMO = "demo"

    task = models.CharField(max_length=10, choices=Task)
    dataset = models.ForeignKey(DataSet, models.CASCADE, null=True, related_name="jobs")
    settings = models.JSONField(default=dict)
    result = models.JSONField(null=True)
    problem = models.TextField(default="")
    is_claimed = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)


class File(models.Model):
    """A data set's `data` or `teams`, or a job's output, whose `role` is its ending."""

    dataset = models.ForeignKey(DataSet, models.CASCADE, null=True, related_name="files")
    job = models.ForeignKey(Job, models.CASCADE, null=True, related_name="files")
    role = models.CharField(max_length=10)
    size = models.BigIntegerField()


class Piece(models.Model):
    file = models.ForeignKey(File, models.CASCADE, related_name="pieces")
    content = models.BinaryField()
