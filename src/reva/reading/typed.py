"""Reading options as people type them, on a command line or in a form."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reva.core.errors import RevaError
from reva.reading.options import criteria_of as criteria_of
from reva.reading.options import grades_of as grades_of

if TYPE_CHECKING:
    from reva.core.convert import Data


def by_date(data: Data, since: str | None, recency: str | None, half_life: float | None) -> Data:
    """Leave out early games and weigh late ones more, as far as either is asked for."""
    from reva.core.games import Games

    is_weighted = recency is not None or half_life is not None
    if since is None and not is_weighted:
        return data
    if not isinstance(data, Games):
        raise RevaError("--since, --recency and --half-life apply to games, and this file does not hold games.")
    games = data if since is None else data.since(since)
    return games.by_recency(recency, half_life=half_life) if is_weighted else games
