"""Back up a running server, and restore it. The file is the same for SQLite and PostgreSQL, so it also moves data."""

from __future__ import annotations

import io
import tempfile
import zipfile
import zlib
from itertools import chain
from pathlib import Path

from django.apps import apps
from django.core import serializers
from django.core.management import call_command
from django.core.serializers.base import DeserializationError
from django.db import DatabaseError, transaction
from django.db.models import Model

from reva.core.errors import RevaError
from reva.web.access.models import Key
from reva.web.events.models import Event
from reva.web.events.transactions import one_moment

RECORDS = "records.jsonl"


def write(path: Path) -> int:
    """Save one moment of the database to a new file that only its owner can read."""
    try:
        path.touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise RevaError(f"Cannot write {path}: {error.strerror}.") from None
    try:
        return _fill(path)
    except BaseException as error:
        path.unlink()
        if isinstance(error, OSError | DatabaseError):
            raise RevaError(f"The backup failed: {error}") from None
        raise


def restore(path: Path) -> int:
    """Load a backup, all or nothing, where there is no data yet. Judges' links and sign-ins work as before."""
    if any(model._default_manager.exists() for model in _models() if model is not Key):
        raise RevaError("There is data here already. Restore into a new folder with --data, or an empty database.")
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder, transaction.atomic():
            Key.objects.all().delete()
            if archive.getinfo(RECORDS).file_size:
                call_command("loaddata", archive.extract(RECORDS, folder), verbosity=0, skip_checks=True)
    except (OSError, KeyError, zlib.error, zipfile.BadZipFile, DeserializationError, DatabaseError) as error:
        raise RevaError(f"Cannot restore {path}, which must be a file from reva backup: {error}") from None
    return Event.objects.count()


def _models() -> list[type[Model]]:
    return list(apps.get_models())


def _fill(path: Path) -> int:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, one_moment():
        with io.TextIOWrapper(archive.open(RECORDS, "w", force_zip64=True), "utf-8") as records:
            rows = chain.from_iterable(model._default_manager.order_by("pk").iterator(100) for model in _models())
            serializers.serialize("jsonl", rows, stream=records)
        return Event.objects.count()
