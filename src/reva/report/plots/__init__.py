"""Pictures of results. Each is a matplotlib Figure of its own: pyplot is never involved."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from reva.errors import RevaError, listed, suggestion

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A class of result, and the module here whose `kinds(result)` gives its plots, the default first.
_HOMES = {"Ranking": "ranking", "Comparison": "comparison", "Simulation": "simulation"}


def plot(result: Any, kind: str | None = None) -> Figure:
    """Draw one of `kinds(result)`, by default the first."""
    drawers = kinds(result)
    key = next(iter(drawers)) if kind is None else str(kind).strip().lower().replace("_", "-")
    if key not in drawers:
        what = type(result).__name__.lower()
        raise RevaError(f"This {what} has no plot {kind!r}.{suggestion(key, drawers)} It has {listed(drawers, 9)}.")
    return drawers[key](result)


def kinds(result: Any) -> dict[str, Callable[[Any], Figure]]:
    """The plots that this result has, by name."""
    if (home := _HOMES.get(type(result).__name__)) is None:
        raise RevaError(f"There are plots for a {' or a '.join(_HOMES)}, not for a {type(result).__name__}.")
    return dict(import_module(f"{__name__}.{home}").kinds(result))
