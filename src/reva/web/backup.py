"""Back up a running server, and restore it. The file is the same for SQLite and PostgreSQL, so it also moves data."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import IO, Any

from django.apps.registry import Apps
from django.core import serializers
from django.core.management.color import no_style
from django.core.serializers import jsonl
from django.core.serializers.base import DeserializationError
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError, connection, transaction
from django.db.models import BinaryField, Model

from reva.core.errors import RevaError
from reva.web import database
from reva.web.events.transactions import one_moment

RECORDS, MIGRATIONS = "records.jsonl", "migrations.json"
_FIRST_FORMAT = [("studio", "0001_initial"), ("web", "0001_initial")]  # Its files do not name their migrations.
_DAMAGE = (
    OSError,
    KeyError,
    ValueError,
    TypeError,
    zlib.error,
    zipfile.BadZipFile,
    DeserializationError,
    DatabaseError,
)


class _WholeTimes(DjangoJSONEncoder):
    """Django cuts times to milliseconds, which could change the order of a judge's queue."""

    def default(self, o: Any) -> Any:
        return o.isoformat() if isinstance(o, datetime) else super().default(o)


def write(path: Path) -> int:
    """Save one moment of the database to a new file that only its owner can read. It changes nothing there."""
    database.check()
    if not database.applied():
        raise RevaError(f"There is nothing of reva's in {database.name()}, so there is nothing to back up.")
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
    """Load a backup, all or nothing, where there is no data yet. Judges' links and sign-ins work as before.

    The tables are first given the shape that they had when it was made, so the usual migrations bring it up to date.
    """
    database.check(to_restore=True)
    if database.holds_data():
        raise RevaError(f"There is data here already, in {database.name()}. Restore into a new folder or database.")
    try:
        with zipfile.ZipFile(path) as archive, archive.open(RECORDS) as records:
            named = json.loads(archive.read(MIGRATIONS)) if MIGRATIONS in archive.namelist() else _FIRST_FORMAT
            steps = [(str(app), str(name)) for app, name in named]
            database.check_known(steps, str(path))
            database.drop_tables()
            try:
                database.migrate(steps)
                return _load(records, database.models_after(steps))
            finally:
                database.migrate()
    except RevaError:
        raise
    except _DAMAGE as error:
        raise RevaError(f"Cannot restore {path}, which must be a file from reva backup: {error}") from None


def _load(records: IO[bytes], apps: Apps) -> int:
    class Historical(jsonl.Deserializer):
        @staticmethod
        def _get_model_from_node(label: str) -> type[Model]:
            return apps.get_model(label)

    with transaction.atomic(), connection.cursor() as cursor:  # Foreign keys are checked at its end.
        for record in Historical(records):
            record.save()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(apps.get_models())):
            cursor.execute(statement)
    return _events(apps)


def _fill(path: Path) -> int:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive, one_moment():
        apps = database.models_after(steps := database.applied())
        archive.writestr(MIGRATIONS, json.dumps(steps))
        with io.TextIOWrapper(archive.open(RECORDS, "w", force_zip64=True), "utf-8") as records:
            tables = (
                model._default_manager.order_by("pk").iterator(5 if _holds_files(model) else 500)
                for model in apps.get_models()
            )
            serializers.serialize("jsonl", chain.from_iterable(tables), stream=records, cls=_WholeTimes)
        return _events(apps)


def _holds_files(model: type[Model]) -> bool:
    return any(isinstance(field, BinaryField) for field in model._meta.fields)


def _events(apps: Apps) -> int:
    return int(apps.get_model("web.event")._default_manager.count())
