"""Which methods a comparison runs, with which options, under which labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from reva.core.convert import Data, default_method
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.notes import typed
from reva.core.wording import listed
from reva.ranking.registry import find_method

_RECENCY = ("recency", "half_life")
_QUICK_PAIRS = 2_000  # Past this many items, methods that weigh every pair run only when asked for.


@dataclass(frozen=True)
class Contender:
    """A method, its options, and for games its own `recency` or `half_life`."""

    label: str
    method: str
    options: dict[str, Any]
    recency: dict[str, Any]

    def weighted(self, data: Data) -> Data:
        if not self.recency:
            return data
        if not isinstance(data, Games):
            raise RevaError(f"{listed(self.recency)} applies only to games.")
        return data.by_recency(self.recency.get("recency"), half_life=_days(self.recency.get("half_life")))


def usual_methods(data: Data, unlisted: str) -> list[str]:
    """The default first, then the quick methods that people would hold against it."""
    is_small = data.size <= _QUICK_PAIRS
    if isinstance(data, Games) and data.players is not None:
        others = []
    elif isinstance(data, Games):
        by_points = [] if data.points_a is None else ["spread", "massey", "offense-defense"]
        others = [*by_points, "colley", "markov", "bradley-terry", "elo"]
    elif isinstance(data, Lists):
        others = ["borda", "average-rank", "rrf", *(["bradley-terry", "markov"] if is_small else [])]
    else:
        others = ["mean", "median", "zscore", *(["reva"] if is_small else [])]
    return list(dict.fromkeys([default_method(data, unlisted), *others]))


def contenders(methods: Iterable[Any], shared: Mapping[str, Any]) -> list[Contender]:
    """Each of `methods` is a name, `name:option=value:...`, or a name with its options. Options are checked here."""
    if isinstance(methods, str) or not isinstance(methods, Iterable):
        methods = [methods]
    found: list[Contender] = []
    used: set[str] = set()
    for given in methods.items() if isinstance(methods, Mapping) else methods:
        if isinstance(given, Contender):
            found.append(given)
            continue
        name, own = _parsed(given)
        method = find_method(name)
        label = " ".join([method.name, *(f"{option}={typed(value)}" for option, value in own.items())])
        if label in (other.label for other in found):
            raise RevaError(f"{label} is named twice. Give one of them other options, as in markov:votes=losses.")
        taken = {option: value for option, value in shared.items() if option in method.options or option in _RECENCY}
        options = taken | own
        recency = {option: options.pop(option) for option in _RECENCY if option in options}
        method.settings(options)
        found.append(Contender(label, method.name, options, recency))
        used |= taken.keys()
    if unused := sorted(shared.keys() - used):
        raise RevaError(f"None of the methods compared has an option {unused[0]!r}. See `reva methods NAME`.")
    return found


def _parsed(given: Any) -> tuple[str, dict[str, Any]]:
    if isinstance(given, str):
        name, *pairs = given.split(":")
        if all("=" in pair for pair in pairs):
            split = (pair.partition("=") for pair in pairs)
            return name, {option.strip().replace("-", "_"): value.strip() for option, _, value in split}
    elif isinstance(given, tuple | list) and len(given) == 2 and isinstance(given[1], Mapping):
        return given[0], dict(given[1])
    raise RevaError(f"Give a method as a name, or with options as in markov:votes=losses, not {given!r:.60}.")


def _days(half_life: Any) -> Any:
    try:
        return float(half_life)
    except (TypeError, ValueError, OverflowError):
        return half_life  # `by_recency` says what is wrong with it
