"""The two ways to touch an event: one writer at a time, or a reader who sees a single moment."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from reva.web.events import queries
from reva.web.events.models import Event

# SQLite has one writer for all events, and makes the others sleep and retry, which is slow and unfair under load.
# So they queue here. PostgreSQL queues each event's writers on its row.
_queue = threading.RLock()


@contextmanager
def locked(event: Event) -> Iterator[None]:
    """A transaction that no other writer of this event overlaps. `event` is brought up to date."""
    with _queue if connection.vendor == "sqlite" else nullcontext(), transaction.atomic():
        if queries.lock(event) != event.version:
            event.refresh_from_db()
        yield


@contextmanager
def one_moment() -> Iterator[None]:
    """Reads that agree with each other and hold up no writer, which `atomic` would do on SQLite."""
    if connection.in_atomic_block:  # the writer of an event sees one moment of it already
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
