"""The jobs. Each takes an upload, or None, and the job's settings."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from reva.data.scores import Scores
from reva.errors import RevaError
from reva.ranking.rank import rank
from reva.report.html import page, policy
from reva.report.output import Result, result_bytes
from reva.report.terminal import printable
from reva.studies.compare import compare
from reva.studies.simulation.population import Population
from reva.studies.simulation.showcase import showcase
from reva.web.studio.work.bounds import Outcome, Upload
from reva.web.studio.work.reading import data_of, described

_MOST_SHEET_ROWS = 200_000  # a longer workbook takes more time to write than a job has


def preview(upload: Upload, options: dict[str, Any]) -> Outcome:
    return Outcome(described(upload, options))


def analyse(upload: Upload, options: dict[str, Any], methods: list[list[Any]], shared: dict[str, Any]) -> Outcome:
    """`methods` are pairs of a name and its options. Several are compared."""
    data = data_of(upload, options)
    result: Result
    if len(methods) > 1:
        result = compare(data, methods, **shared)
    else:
        name, own = methods[0]
        result = rank(data, name, **shared, **own)
    fits_sheet = all(table.height <= _MOST_SHEET_ROWS for table in result.tables().values())
    files = {ending: result_bytes(result, f".{ending}") for ending in ("csv", "json", *["xlsx"] * fits_sheet)}
    # The policy names this version's style and script, so it is kept with the page.
    return Outcome({"policy": policy()}, files | {"html": page(result, title=upload.name).encode()})


def demo(
    upload: Upload | None, options: dict[str, Any], dealing: str | None, seed: int, sizes: dict[str, int], **judges: Any
) -> Outcome:
    population = Population(**judges) if upload is None else data_of(upload, options)
    if not isinstance(population, Population | Scores):
        raise RevaError("The demo draws from judges' scores, and this data set does not hold those.")
    shown = asdict(showcase(population, dealing, seed, **sizes))
    names = {side: [printable(name) for name in shown[side]] for side in ("items", "judges")}
    return Outcome(shown | names | {"source": printable(shown["source"])})


def warm_up(upload: None, task: str) -> Outcome:
    """Importing this module was most of it. The demo also needs compiled code."""
    if task == "demo":
        showcase(None, "adaptive", 0, items=8, judges=4, load=5)
    return Outcome({})
