"""Jobs wait in the database. A thread claims the oldest, has a worker process do it, and stores what came of it."""

from __future__ import annotations

import logging
import threading
from contextlib import suppress
from typing import Any

from django.db import IntegrityError, connection
from django.db.models import QuerySet

from reva.core.errors import RevaError
from reva.report.terminal import printable
from reva.web import workers
from reva.web.analysis import storage
from reva.web.analysis.models import DataSet, Job
from reva.web.analysis.work.handover import perform

AT_ONCE, MOST_OPEN = 2, 10
KEPT = 20  # of a data set's results of one task, and as many of its failures

_slots = threading.Semaphore(AT_ONCE)


def open_jobs() -> QuerySet[Job]:
    return Job.objects.filter(result__isnull=True, problem="")


def start(task: Job.Task, dataset: DataSet | None, **given: Any) -> Job:
    if open_jobs().count() >= MOST_OPEN:
        raise RevaError(f"{MOST_OPEN} jobs are running or waiting already. Try again when one has ended.")
    job = Job.objects.create(task=task, dataset=dataset, settings=given)
    _run_next_in_thread()
    return job


def resume() -> None:
    """Take up again whatever was waiting or running when the server last stopped."""
    for _ in range(open_jobs().update(is_claimed=False)):
        _run_next_in_thread()


def warm_up(task: Job.Task) -> None:
    workers.warm_up(perform, task.value, "warm_up", {})


def _run_next_in_thread() -> None:
    threading.Thread(target=_run_next, name="job", daemon=True).start()


def _run_next() -> None:
    with _slots:
        try:
            if job := _claim():
                _run(job)
        finally:
            connection.close()


def _claim() -> Job | None:
    waiting = open_jobs().filter(is_claimed=False)
    while (job := waiting.order_by("pk").first()) and not waiting.filter(pk=job.pk).update(is_claimed=True):
        pass  # Another thread was quicker, and a later job may have come meanwhile.
    return job


def _run(job: Job) -> None:
    """Deleting the job's row is what stops it."""
    row = Job.objects.filter(pk=job.pk)
    try:
        arguments = {"upload": job.dataset and storage.upload(job.dataset), **job.settings}
        outcome = workers.call(perform, str(job.task), "run", arguments, is_wanted=row.exists)
        for ending, content in outcome.files.items():
            storage.save(job, ending, content)
        row.update(result=outcome.result)
    except RevaError as error:
        row.update(problem=printable(str(error)))
    except (IntegrityError, DataSet.DoesNotExist):
        return
    except Exception:
        logging.getLogger(__name__).exception("Job %s failed", job.pk)
        row.update(problem=workers.UNEXPECTED)
    _forget_old(job)


def _forget_old(job: Job) -> None:
    """Failures make room only for failures, so they never cost a result."""
    alike = Job.objects.filter(task=job.task, dataset=job.dataset_id).defer("result").order_by("-pk")
    for ended in (alike.filter(result__isnull=False), alike.exclude(problem="")):
        for old in ended[1 if job.task == Job.Task.PREVIEW else KEPT :]:
            with suppress(Job.DoesNotExist):
                storage.delete(old)
