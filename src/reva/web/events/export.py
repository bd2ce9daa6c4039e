"""Downloads of an event as it is now. Only the report needs a ranking, so the data can always be got out."""

from __future__ import annotations

import io
import shlex
import zipfile
from collections.abc import Callable, Mapping

import polars as pl

from reva.core.errors import RevaError
from reva.report.write import table_bytes, xlsx_bytes
from reva.web.events import log, standings, tables
from reva.web.events.models import Event
from reva.web.events.transactions import one_moment


def commands(event: Event) -> list[str]:
    """What to run on the export to get the standings."""
    entries = list(event.entries.filter(withdrawn=False, reviews__gt=0).values_list("tracks", flat=True))
    withdrawn = list(event.entries.filter(withdrawn=True, reviews__gt=0).values_list("name", "tracks"))
    if event.is_scored:
        (first, _), *others = event.criteria
        weighted = [word for name, weight in event.criteria for word in ("--criteria", f"{name}={weight:.15g}")]
        reading = ["--judge", "judge", *(weighted if others else ["--score", first])]
    elif event.is_ordered:
        reading = ["--method", "bradley-terry"]
    else:
        reading = ["--judge", "judge", "--cluster", "judge"]

    def ranking(table: str, excluded: list[str], *options: str) -> str:
        excluding = [f"--exclude={name}" for name in excluded]
        return shlex.join(["reva", "rank", f"{table}.csv", *reading, *options, *excluding])

    found = [ranking(tables.main_name(event), [name for name, _ in withdrawn], "--top", str(event.top))]
    if event.is_scored and any(entries):
        in_tracks = [name for name, tracks in withdrawn if tracks]
        found.append(ranking("scores-by-track", in_tracks, "--within", "track", "--top", str(event.track_top)))
    return found


def file_name(event: Event, name: str) -> str:
    return f"rehearsal-{name}" if event.is_rehearsal else name


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _everything(event: Event) -> dict[str, pl.DataFrame]:
    with one_moment():
        return tables.everything(event)


def _archive(event: Event) -> bytes:
    files = {f"{name}.csv": table_bytes(frame, ".csv") for name, frame in _everything(event).items()}
    return zipped({"README.txt": "\n".join([event.title, "", "To rank:", *commands(event), ""]), **files})


def _workbook(event: Event) -> bytes:
    warning = {"rehearsal": pl.DataFrame({"rehearsal": [event.title]})} if event.is_rehearsal else {}
    return xlsx_bytes(warning | _everything(event))


def _judgments(event: Event) -> bytes:
    with one_moment():
        return table_bytes(tables.ranked(event, log.judgments(event))[tables.main_name(event)], ".csv")


def _report(event: Event) -> bytes:
    from reva.report.html import page

    if (ranking := standings.of(event).ranking()) is None:
        raise RevaError("There is nothing to report on yet.")
    return page(ranking, title=event.title).encode()


def files(event: Event) -> dict[str, Callable[[Event], bytes]]:
    main = f"{tables.main_name(event)}.csv"
    return {main: _judgments, "event.zip": _archive, "event.xlsx": _workbook, "report.html": _report}
