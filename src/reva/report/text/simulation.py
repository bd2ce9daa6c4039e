"""A simulation as text."""

from __future__ import annotations

from reva.report.terminal import frame_text
from reva.studies.simulation.result import Simulation


def text(simulation: Simulation, most_rows: int | None = None) -> str:
    return "\n\n".join([frame_text(simulation.readable(), most_rows), simulation.legend, simulation.summary])
