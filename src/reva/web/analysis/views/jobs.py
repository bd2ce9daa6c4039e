"""What the pages of all jobs share."""

from __future__ import annotations

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from reva.web.analysis import runner, storage
from reva.web.analysis.models import Job


def state_of(jobs: QuerySet[Job], number: int) -> dict[str, Any]:
    """The `job`, and whether it is still `working` or else had a `problem`."""
    job = get_object_or_404(jobs, pk=number)
    if job.result is not None or job.problem:
        return {"job": job, "problem": job.problem}
    is_waiting = not job.is_claimed and runner.open_jobs().filter(is_claimed=True).count() >= runner.AT_ONCE
    return {"job": job, "working": "Waiting for other jobs to end" if is_waiting else "Working"}


def readable(kind: str | None = None) -> dict[int, str]:
    """What was read from each data set that could be read, by the set's number."""
    previews = Job.objects.filter(task=Job.Task.PREVIEW, result__has_key="summary").order_by("pk")
    rows = previews.values_list("dataset", "result__kind", "result__summary")
    return {dataset: summary for dataset, own, summary in rows if kind in (None, own)}


@require_POST
def delete(request: HttpRequest, job: int) -> HttpResponse:
    found = get_object_or_404(Job, pk=job)
    is_reading = found.task == Job.Task.PREVIEW and found.result is not None  # Stop came too late for it.
    if not is_reading:
        storage.delete(found)
    return redirect("demo") if found.task == Job.Task.DEMO else redirect("dataset", found.dataset_id)
