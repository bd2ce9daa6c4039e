"""`reva backup`"""

from __future__ import annotations

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from reva.cli.console import say
from reva.cli.serve import DataFolder
from reva.core.errors import RevaError
from reva.core.wording import counted


def command(
    file: Annotated[Path | None, typer.Argument(help="The backup; by default a new file named by the time.")] = None,
    data: DataFolder = Path("reva-data"),
    restore: Annotated[bool, typer.Option("--restore", help="Load FILE into a new folder or empty database.")] = False,
) -> None:
    """Save all that `reva serve` holds to one file, even while it runs, or restore it.

    Example: reva backup saturday.zip
    """
    from reva.web import start

    if restore and not (file and file.is_file()):
        raise RevaError("Name an existing backup: reva backup --restore FILE --data NEW_FOLDER.")
    if not (restore or os.environ.get("DATABASE_URL") or (data / "reva.sqlite3").exists()):
        raise RevaError(f"There is no database in {data}. Name the folder that reva serve uses with --data.")
    start.configure(data)
    from reva.web import backup, database  # needs the settings

    if restore and file:
        events = counted(backup.restore(file), "event")
        say(f"Restored {events} into {database.name()}. Go on with: reva serve --data {data}")
    else:
        file = file or Path(f"reva-backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
        say(f"Saved {counted(backup.write(file), 'event')} from {database.name()} to {file}.")
