"""Defensible rankings from a few judges' scores, games or lists, and who should review what next."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reva.assignment import Judging, Plan, Task, assign
    from reva.core.errors import RevaError
    from reva.decision.decide import decide
    from reva.decision.result import Decision
    from reva.decision.verify import verify
    from reva.ranking.rank import rank
    from reva.ranking.registry import methods
    from reva.ranking.result import Ranking
    from reva.reading.games import Games
    from reva.reading.lists import Lists
    from reva.reading.read import read, readings
    from reva.reading.scores import Scores
    from reva.studies.backtest import Backtest, backtest
    from reva.studies.compare import Comparison, compare
    from reva.studies.distances import distance
    from reva.studies.simulate import simulate
    from reva.studies.simulation.population import Population
    from reva.studies.simulation.result import Simulation

__version__ = "0.2.0"
__all__ = [
    "Backtest",
    "Comparison",
    "Decision",
    "Games",
    "Judging",
    "Lists",
    "Plan",
    "Population",
    "Ranking",
    "RevaError",
    "Scores",
    "Simulation",
    "Task",
    "assign",
    "backtest",
    "compare",
    "decide",
    "distance",
    "methods",
    "rank",
    "read",
    "readings",
    "simulate",
    "verify",
]

# Loaded on first use, so that `import reva` and `reva --help` do not wait for numpy and polars.
_HOMES = {
    "Backtest": "studies.backtest",
    "Comparison": "studies.compare",
    "Decision": "decision.result",
    "Games": "reading.games",
    "Judging": "assignment",
    "Lists": "reading.lists",
    "Plan": "assignment",
    "Population": "studies.simulation.population",
    "Ranking": "ranking.result",
    "RevaError": "core.errors",
    "Scores": "reading.scores",
    "Simulation": "studies.simulation.result",
    "Task": "assignment",
    "assign": "assignment",
    "backtest": "studies.backtest",
    "compare": "studies.compare",
    "decide": "decision.decide",
    "distance": "studies.distances",
    "methods": "ranking.registry",
    "rank": "ranking.rank",
    "read": "reading.read",
    "readings": "reading.read",
    "simulate": "studies.simulate",
    "verify": "decision.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'reva' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"reva.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
