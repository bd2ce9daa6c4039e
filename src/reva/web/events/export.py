"""Downloads of an event as it is now. Only the report needs a ranking, so the data can always be got out."""

from __future__ import annotations

import io
import shlex
import zipfile
from collections.abc import Callable, Mapping

import polars as pl

from reva.core.errors import RevaError
from reva.report.write import table_bytes, xlsx_bytes
from reva.web.events import roster, standings, tables
from reva.web.events.models import Event
from reva.web.events.transactions import one_moment


def commands(event: Event) -> list[str]:
    """What to run on the export to get the standings."""
    (first, _), *others = event.criteria
    weighted = [word for name, weight in event.criteria for word in ("--criteria", f"{name}={weight:.15g}")]
    reading = weighted if others else ["--score", first]
    overall = ["reva", "rank", "scores.csv", *reading, "--top", str(event.top)]
    by_track = ["reva", "rank", "scores-by-track.csv", *reading, "--within", "track", "--top", str(event.track_top)]
    return [shlex.join(words) for words in [overall, by_track][: 1 + bool(roster.tracks_of(event.entries.all()))]]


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
    return zipped({"README.txt": "\n".join([event.name, "", "To rank:", *commands(event), ""]), **files})


def _workbook(event: Event) -> bytes:
    return xlsx_bytes(_everything(event))


def _report(event: Event) -> bytes:
    from reva.report.html import page

    if (ranking := standings.of(event).ranking()) is None:
        raise RevaError("There is no score to report on yet.")
    return page(ranking, title=event.name).encode()


FILES: dict[str, Callable[[Event], bytes]] = {
    "scores.csv": lambda event: table_bytes(standings.of(event).scores, ".csv"),
    "event.zip": _archive,
    "event.xlsx": _workbook,
    "report.html": _report,
}
