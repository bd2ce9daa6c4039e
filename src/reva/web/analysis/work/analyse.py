"""Rank an upload, and write the report and the downloads."""

from __future__ import annotations

from typing import Any

from reva.core.result import Result
from reva.ranking.rank import rank
from reva.report.html import page, policy
from reva.report.output import result_bytes
from reva.studies.compare import compare
from reva.web.analysis.work.handover import Outcome, Upload
from reva.web.analysis.work.preview import TINY, data_of

_MOST_SHEET_ROWS = 200_000  # a longer workbook takes more time to write than a job has


def run(upload: Upload, options: dict[str, Any], methods: list[list[Any]], shared: dict[str, Any]) -> Outcome:
    """`methods` are pairs of a name and its options. Several are compared."""
    data = data_of(upload, options)
    result: Result
    if len(methods) > 1:
        result = compare(data, methods, **shared)
    else:
        name, own = methods[0]
        result = rank(data, name, **shared, **own)
    fits_sheet = all(table.height <= _MOST_SHEET_ROWS for table in result.tables().values())
    endings = ("csv", "json", "xlsx") if fits_sheet else ("csv", "json")
    files = {ending: result_bytes(result, f".{ending}") for ending in endings}
    # The policy names this version's style and script, so it is kept with the page.
    return Outcome({"policy": policy()}, files | {"html": page(result, title=upload.name).encode()})


def warm_up() -> None:
    run(TINY, {}, [["calibrated", {}]], {"top": 1})
