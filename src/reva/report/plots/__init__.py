"""Pictures of results. Each is a matplotlib Figure of its own: pyplot is never involved."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from reva.core.errors import RevaError
from reva.core.wording import listed, suggestion

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
    return dict(import_module(f"{__name__}.{type(result).__name__.lower()}").kinds(result))
