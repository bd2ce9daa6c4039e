"""Run jobs in worker processes. A request only starts one, and its page then asks how it is going."""

from __future__ import annotations

import atexit
import logging
import threading
import time
from typing import Any

from django.conf import settings
from django.db import IntegrityError, connection

from reva.core.errors import RevaError
from reva.report.terminal import printable
from reva.studies.workers import Worker, WorkerLost
from reva.web.analysis import storage
from reva.web.analysis.models import DataSet, Job
from reva.web.analysis.work.bounds import Outcome, Upload, bounded

AT_ONCE, MOST_OPEN = 2, 10
SECONDS, MEMORY = 120.0, 3 << 30
UNPACKED = 4  # times the largest upload
KEPT = {Job.Task.PREVIEW: 1, Job.Task.ANALYSE: 20, Job.Task.DEMO: 20}  # for each data set
_IDLE_SECONDS = 600
_LIGHT_SECONDS = 15  # after a longer job, a worker may be sitting on much memory

_slots, _lock = threading.Semaphore(AT_ONCE), threading.RLock()
_open: dict[int, Worker | None] = {}  # jobs that run, or wait for a slot
_idle: dict[Worker, threading.Timer] = {}


def start(task: Job.Task, dataset: DataSet | None, **given: Any) -> Job:
    if len(_open) >= MOST_OPEN:
        raise RevaError(f"{MOST_OPEN} jobs are running or waiting already. Try again when one has ended.")
    job = Job.objects.create(task=task, dataset=dataset, settings=given)
    _open[job.pk] = None
    threading.Thread(target=_attend, args=[job], daemon=True).start()
    return job


def is_open(job: int) -> bool:
    """Ask before reading the job's row: a job that is not open and has no outcome was cut off by a restart."""
    return job in _open


def is_waiting(job: int) -> bool:
    return _open.get(job) is None and len(_open) > AT_ONCE


def discard(owner: DataSet | Job) -> None:
    """Stop its work, and delete it."""
    for job in [owner.pk] if isinstance(owner, Job) else list(owner.jobs.values_list("pk", flat=True)):
        with _lock:
            if worker := _open.pop(job, None):
                worker.kill()
    storage.delete(owner)


def warm_up(task: Job.Task) -> None:
    """Have the next job's worker load what it needs while the organiser fills in the form."""
    with _lock:
        if _open:
            return
        if not _idle:
            _rest(Worker())
        worker = next(reversed(_idle))

    def load() -> None:
        try:
            worker.call(bounded, SECONDS, MEMORY, task.value, "warm_up", {})
        except (WorkerLost, RevaError):
            _retire(worker)

    threading.Thread(target=load, daemon=True).start()


def _attend(job: Job) -> None:
    row = Job.objects.filter(pk=job.pk)
    try:
        with _slots:
            outcome = _perform(job)
            for ending, content in outcome.files.items():
                storage.save(job, ending, content)
        older = Job.objects.filter(task=job.task, dataset=job.dataset, pk__lte=job.pk).order_by("-pk")
        for old in older.defer("result")[KEPT[Job.Task(job.task)] :]:
            discard(old)
        row.update(result=outcome.result)
    except RevaError as error:
        row.update(problem=printable(str(error)))
    except IntegrityError:
        pass  # it was deleted meanwhile
    except Exception:
        logging.getLogger(__name__).exception("Job %s failed", job.pk)
        row.update(problem="Something went wrong. The server's log says what.")
    finally:
        _open.pop(job.pk, None)
        connection.close()


def _perform(job: Job) -> Outcome:
    upload = None if job.dataset is None else _upload(job.dataset)
    with _lock:
        if job.pk not in _open:
            raise RevaError("Stopped.")
        worker, timer = _idle.popitem() if _idle else (Worker(), None)
        if timer:
            timer.cancel()
        _open[job.pk] = worker
    began, is_lost = time.monotonic(), False
    try:
        return worker.call(bounded, SECONDS, MEMORY, str(job.task), "run", {"upload": upload, **job.settings})
    except WorkerLost:
        is_lost = True
        if time.monotonic() - began >= SECONDS:
            cause = f"This took longer than the {SECONDS:g} seconds that a job gets here."
        else:
            cause = (
                f"The work broke off, perhaps for needing over {MEMORY / 2**30:.2g} GB of memory: see the server's log."
            )
        raise RevaError(f"{cause} Try a quicker method or a smaller file, or use the reva command.") from None
    finally:
        with _lock:
            if is_lost or job.pk not in _open or time.monotonic() - began > _LIGHT_SECONDS:
                worker.close()
            else:
                _open[job.pk] = None
                _rest(worker)


def _upload(dataset: DataSet) -> Upload:
    content, teams = (storage.load(dataset, role) for role in ("data", "teams"))
    return Upload(dataset.name, content or b"", teams, UNPACKED * settings.MAX_UPLOAD_BYTES)


def _rest(worker: Worker) -> None:
    timer = _idle[worker] = threading.Timer(_IDLE_SECONDS, _retire, [worker])
    timer.daemon = True
    timer.start()


def _retire(worker: Worker) -> None:
    with _lock:
        if timer := _idle.pop(worker, None):
            timer.cancel()
            worker.close()


@atexit.register
def stop_workers() -> None:
    with _lock:
        for worker in list(_idle):
            _retire(worker)
        for busy in filter(None, list(_open.values())):
            busy.kill()
