"""The database in use: which it is, whether it is reva's, and the shape that its tables have now."""

from __future__ import annotations

import sqlite3
from collections.abc import Collection, Iterable
from contextlib import closing, suppress

from django.apps.registry import Apps
from django.conf import settings
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from reva.core.errors import RevaError
from reva.core.wording import listed

Step = tuple[str, str]  # An app's label and a migration's name.

_OWN_TABLES = {"web_event", "web_line", "web_key", "studio_dataset"}  # Every release has these.
_HOLDS_DATA = "SELECT 1 FROM web_event UNION ALL SELECT 1 FROM studio_dataset LIMIT 1"


def name() -> str:
    """In words, and without any password."""
    chosen = connection.settings_dict
    if connection.vendor == "sqlite":
        return str(chosen["NAME"])
    return f"the {connection.display_name} database {chosen['NAME']!r} on {chosen['HOST'] or 'this machine'}"


def check(*, to_restore: bool = False) -> None:
    """DATABASE_URL is a common name, and may have been set for another program. Refuse it where that seems so."""
    try:
        tables = set(connection.introspection.table_names()) - {MigrationRecorder.Migration._meta.db_table}
    except DatabaseError as error:
        raise RevaError(f"Cannot open {name()}: {error}") from None
    folder = settings.DATA / "reva.sqlite3"
    way_out = f"Unset DATABASE_URL to use {folder}"
    if tables and not tables >= _OWN_TABLES:
        raise RevaError(
            f"There are another program's tables in {name()} ({listed(sorted(tables), 3)}), so reva "
            f"left it alone. {way_out}, or point it at an empty database."
        )
    if not to_restore and not holds_data() and connection.settings_dict["NAME"] != folder and _folder_holds_data():
        raise RevaError(
            f"DATABASE_URL names {name()}, which holds nothing of reva's, while the data folder does. {way_out}, "
            "or move the data there with reva backup and reva backup --restore."
        )
    check_known(applied(), name())


def check_known(steps: Iterable[Step], holder: str) -> None:
    if set(steps) - set(MigrationLoader(None).graph.nodes):
        raise RevaError(f"A newer release of reva wrote {holder}. Upgrade reva to open it.")


def holds_data() -> bool:
    if not applied():
        return False
    with connection.cursor() as cursor:
        cursor.execute(_HOLDS_DATA)
        return cursor.fetchone() is not None


def applied() -> list[Step]:
    """The migrations of reva's apps that have been run here."""
    labels = MigrationLoader(None).migrated_apps
    return sorted(step for step in MigrationRecorder(connection).applied_migrations() if step[0] in labels)


def models_after(steps: Iterable[Step]) -> Apps:
    """The models as these migrations left them."""
    return MigrationLoader(None).project_state(list(steps)).apps


def migrate(steps: Collection[Step] | None = None) -> None:
    """Run these migrations, or all, unless they have been run."""
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if steps is not None:
        plan = [(migration, back) for migration, back in plan if (migration.app_label, migration.name) in steps]
    try:
        executor.migrate([], plan)
    except DatabaseError as error:
        raise RevaError(f"Cannot bring {name()} up to date: {error}") from None


def drop_tables() -> None:
    steps = applied()
    with connection.schema_editor() as editor:
        for model in models_after(steps).get_models():
            editor.delete_model(model)
        for step in steps:
            MigrationRecorder(connection).record_unapplied(*step)


def _folder_holds_data() -> bool:
    address = f"{(settings.DATA / 'reva.sqlite3').as_uri()}?mode=rw"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as folder:
        return folder.execute(_HOLDS_DATA).fetchone() is not None
    return False
