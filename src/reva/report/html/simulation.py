"""The page of a simulation: the finding first, then its plot and tables."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from reva.report.html.parts import grid, in_words, picture

if TYPE_CHECKING:
    from reva.studies.simulation.result import Simulation


def view(simulation: Simulation, brief: bool) -> dict[str, Any]:
    shown = {
        "heading": f"Simulation: {simulation.info['experiment']}",
        "finding": simulation.summary.splitlines(),
        "main": grid(simulation.readable()),
        "legend": simulation.legend,
    }
    if brief:
        return shown
    settings = [(name, in_words(value)) for name, value in simulation.info.items() if name not in ("input", "summary")]
    return shown | {"plot": picture(simulation.plot()), "settings": settings}
