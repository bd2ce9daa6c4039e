"""The register of methods. A method's signature and docstring drive the command, the web form and the docs."""

from __future__ import annotations

import inspect
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeVar, get_type_hints

from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.notes import Setting
from reva.core.wording import listed, suggestion
from reva.ranking.forecasts import Walk
from reva.ranking.options import Option
from reva.ranking.ratings import Ratings

FAMILIES = ("scores", "games", "lists")
Function = TypeVar("Function", bound=Callable[..., Ratings])


@dataclass(frozen=True)
class Method:
    """One way to rank. `exempt` names each shared guarantee that its definition rules out, and says why.

    Only one that `rates_players` takes sides of several players. One with a `walk` is backtested without refitting.
    """

    name: str
    takes: tuple[type, ...]
    function: Callable[..., Ratings] = field(repr=False)
    exempt: Mapping[str, str] = field(repr=False)
    rates_players: bool = False
    walk: Walk | None = field(default=None, repr=False)

    @property
    def family(self) -> str:
        """The kind of input that it was made for: scores, games or lists."""
        return self.function.__module__.split(".")[-2]

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.function.__doc__ or "").partition("\nOptions:\n")[0].strip()

    @property
    def summary(self) -> str:
        return self.description.partition("\n")[0]

    @cached_property
    def options(self) -> dict[str, Option]:
        section = inspect.cleandoc(self.function.__doc__ or "").partition("\nOptions:\n")[2]
        helps = dict(re.findall(r"^    (\w+): (.*(?:\n {8}.*)*)", section, re.MULTILINE))
        hints = get_type_hints(self.function, include_extras=True)
        return {
            name: Option(name, hints[name], parameter.default, " ".join(helps.get(name, "").split()))
            for name, parameter in inspect.signature(self.function).parameters.items()
            if parameter.kind is parameter.KEYWORD_ONLY
        }

    def check_sides(self, data: object) -> None:
        if isinstance(data, Games) and data.players is not None and not self.rates_players:
            raise RevaError(
                f"{self.name} cannot rate the players within a side. Use ",
                Setting("method", "dynamic"),
                ", which needs no dates, or rate each line-up as one team with ",
                Setting("whole_sides", True),
                ".",
                kind="players",
            )

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every option's value: checked where given, else the default."""
        if unknown := given.keys() - self.options.keys():
            name = min(unknown)
            offer = f"Its options are {listed(self.options, 12)}." if self.options else "It takes none."
            raise RevaError(f"{self.name} has no option {name!r}.{suggestion(name, self.options)} {offer}")
        return {name: o.check(given[name]) if name in given else o.default for name, o in self.options.items()}


_registered: dict[str, Method] = {}


def method(
    name: str,
    *,
    takes: type | tuple[type, ...],
    exempt: Mapping[str, str] | None = None,
    rates_players: bool = False,
    walk: Walk | None = None,
) -> Callable[[Function], Function]:
    """Register a method. Input of another kind is converted to the first in `takes` that it can become."""

    def register(function: Function) -> Function:
        kinds = takes if isinstance(takes, tuple) else (takes,)
        _registered[name] = Method(name, kinds, function, exempt or {}, rates_players, walk)
        return function

    return register


@cache
def _load(family: str) -> None:
    package = import_module(f"reva.ranking.methods.{family}")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")


def methods() -> dict[str, Method]:
    """Every method by name, with its `summary`, `description` and `options`."""
    for family in FAMILIES:
        _load(family)
    return {m.name: m for m in sorted(_registered.values(), key=lambda m: (FAMILIES.index(m.family), m.name))}


def find_method(name: str) -> Method:
    """Look a method up, importing no more families than it takes."""
    key = str(name).strip().lower().replace("_", "-")
    for family in FAMILIES:
        if key not in _registered:
            _load(family)
    if key not in _registered:
        raise RevaError(f"There is no method {name!r}.{suggestion(key, _registered)} `reva methods` lists them all.")
    return _registered[key]
