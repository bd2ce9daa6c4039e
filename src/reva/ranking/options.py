"""A method's keyword option, and how a typed or passed value becomes its value."""

from __future__ import annotations

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from reva.core.errors import RevaError
from reva.core.notes import Setting

_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_KIND_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", NoneType: "none"}
_KIND_NAMES[datetime.date] = "a date such as 2024-03-01"
_ABOVE_ZERO = math.ulp(0)


@dataclass(frozen=True)
class Range:
    """What an option may be, as in `Annotated[float, Range(0, 1)]`. Both ends count; infinity never does."""

    least: float
    most: float = math.inf

    def __contains__(self, number: float) -> bool:
        return self.least <= number <= self.most and abs(number) < math.inf

    def __str__(self) -> str:
        if self == Range(_ABOVE_ZERO):
            return "above 0"
        least, most = (re.sub(r"e\+?(-?)0", r"e\1", f"{end:g}") for end in (self.least, self.most))
        return f"from {least} up" if self.most == math.inf else f"from {least} to {most}"


Share = Annotated[float, Range(0, 1)]
Amount = Annotated[float, Range(0)]
Positive = Annotated[float, Range(_ABOVE_ZERO)]


@dataclass(frozen=True)
class Option:
    name: str
    annotation: Any
    default: Any
    help: str

    @property
    def kinds(self) -> tuple[Any, ...]:
        is_union = get_origin(self.annotation) in (Union, UnionType)
        return get_args(self.annotation) if is_union else (self.annotation,)

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(choice for kind in self.kinds if get_origin(kind) is Literal for choice in get_args(kind))

    @property
    def expects(self) -> str:
        others = (_described(kind) for kind in self.kinds if get_origin(kind) is not Literal)
        return " or ".join([*self.choices, *others])

    def check(self, value: Any) -> Any:
        """The value in the option's own type. Text is parsed, so that a command line or a form can supply it."""
        for kind in self.kinds:
            try:
                return _as_kind(value, kind)
            except (ValueError, KeyError, TypeError, OverflowError):
                continue
        cause = f" must be {self.expects}, not {value!r}."
        raise RevaError(Setting(self.name, of_method=True), cause, kind="bad-option")


def _described(kind: Any) -> str:
    if get_origin(kind) is Annotated:
        number, allowed = get_args(kind)
        return f"{allowed.least:g}" if allowed.least == allowed.most else f"{_KIND_NAMES[number]} {allowed}"
    return _KIND_NAMES.get(kind, "name=weight pairs")


def _as_kind(value: Any, kind: Any) -> Any:
    word = str(value).strip().lower()
    if get_origin(kind) is Annotated and (number := _as_kind(value, get_args(kind)[0])) in get_args(kind)[1]:
        return number
    if get_origin(kind) is Literal:
        return {choice: choice for choice in get_args(kind)}[word.replace("_", "-")]
    if get_origin(kind) in (Mapping, dict):
        pairs = (pair.rsplit("=", 1) for pair in value.split(",")) if isinstance(value, str) else dict(value).items()
        return {str(name).strip(): _as_kind(weight, float) for name, weight in pairs}
    if kind is bool:
        return _SWITCHES[word]
    if kind is NoneType:
        return {"none": None}[word]
    if kind is datetime.date:
        return datetime.date.fromisoformat(word[:10])
    if kind is int:
        return int(word)
    if kind is float and isinstance(value, str | Real) and not math.isnan(float(word)):
        return float(word)
    if kind is str and isinstance(value, str):
        return value
    raise TypeError(kind)
