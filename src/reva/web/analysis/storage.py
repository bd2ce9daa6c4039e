"""Files in the database, written and deleted a piece at a time so that a judge's score never waits long."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db.models import Q

from reva.core.errors import RevaError
from reva.web.analysis.models import DataSet, File, Job, Piece
from reva.web.analysis.work.handover import Upload

PIECE_BYTES = 256 << 10
UNPACKED = 4  # times the largest upload


def save(owner: DataSet | Job, role: str, content: bytes) -> None:
    """Replaces the owner's earlier file of this role."""
    earlier = list(owner.files.filter(role=role))
    file = owner.files.create(role=role, size=len(content))
    for start in range(0, len(content), PIECE_BYTES):
        with _giving_way():
            Piece.objects.create(file=file, content=content[start : start + PIECE_BYTES])
    for old in earlier:
        _empty(old)
        old.delete()


def load(owner: DataSet | Job, role: str) -> bytes | None:
    if (file := owner.files.filter(role=role).last()) is None:
        return None
    content = b"".join(file.pieces.order_by("pk").values_list("content", flat=True))
    if len(content) != file.size:
        raise RevaError("This file was not stored whole, as the server stopped meanwhile. Delete it and start again.")
    return content


def upload(dataset: DataSet) -> Upload:
    return as_upload(dataset.name, load(dataset, "data") or b"", load(dataset, "teams"))


def as_upload(name: str, content: bytes, teams: bytes | None = None) -> Upload:
    return Upload(name, content, teams, UNPACKED * settings.MAX_UPLOAD_BYTES)


def delete(owner: DataSet | Job) -> None:
    owned = Q(job=owner) if isinstance(owner, Job) else Q(dataset=owner) | Q(job__dataset=owner)
    for file in File.objects.filter(owned):
        _empty(file)
    owner.delete()


def _empty(file: File) -> None:
    for piece in list(file.pieces.values_list("pk", flat=True)):
        with _giving_way():
            Piece.objects.filter(pk=piece).delete()


@contextmanager
def _giving_way() -> Iterator[None]:
    """SQLite's writers do not queue but retry, so leave the lock free for as long as it was held."""
    start = time.monotonic()
    yield
    time.sleep(min(time.monotonic() - start, 0.05))
