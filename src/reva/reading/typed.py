"""Reading options as people type them, on a command line or in a form."""

from __future__ import annotations

from typing import TYPE_CHECKING

from reva.core.errors import RevaError

if TYPE_CHECKING:
    from reva.core.convert import Data


def criteria_of(texts: list[str]) -> dict[str, str]:
    """One text is a list with commas. Of several, each is one criterion, whose name may hold a comma."""
    weights = {}
    for criterion in texts[0].split(",") if len(texts) == 1 else texts:
        name, _, weight = criterion.rpartition("=") if "=" in criterion else (criterion, "", "1")
        weights[name.strip()] = weight
    return weights


def grades_of(text: str) -> dict[str, str] | list[str]:
    """`A,B,C` from best to worst, or `A=4,B=3`."""
    pairs = [grade.rpartition("=") for grade in text.split(",")]
    if "=" not in text:
        return text.split(",")
    if not all(name and value for name, _, value in pairs):
        raise RevaError(f"Give every grade a value, as in A=4,B=3, or none, as in A,B; not {text!r}.")
    return {name: value for name, _, value in pairs}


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
