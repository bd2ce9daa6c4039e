"""Draw the demo's sample."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from reva.core.errors import RevaError
from reva.core.scores import Scores
from reva.report.terminal import printable
from reva.studies.simulation.population import Population
from reva.studies.simulation.showcase import showcase
from reva.web.analysis.work.handover import Outcome, Upload
from reva.web.analysis.work.preview import data_of


def run(
    upload: Upload | None, options: dict[str, Any], dealing: str | None, seed: int, sizes: dict[str, int], **judges: Any
) -> Outcome:
    population = Population(**judges) if upload is None else data_of(upload, options)
    if not isinstance(population, Population | Scores):
        raise RevaError("The demo draws from judges' scores, and this data set does not hold those.")
    shown = asdict(showcase(population, dealing, seed, **sizes))
    names = {side: [printable(name) for name in shown[side]] for side in ("items", "judges")}
    return Outcome(shown | names | {"source": printable(shown["source"])})


def warm_up() -> None:
    showcase(None, None, 0, items=8, judges=4)
