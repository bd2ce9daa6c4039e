"""A method's keyword option, and how a typed or passed value becomes its value."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from reva.core.errors import RevaError

_SWITCHES = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_KIND_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", NoneType: "none"}
_KIND_NAMES[datetime.date] = "a date such as 2024-03-01"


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
        others = (_KIND_NAMES.get(kind, "name=weight pairs") for kind in self.kinds if get_origin(kind) is not Literal)
        return " or ".join([*self.choices, *others])

    def check(self, value: Any) -> Any:
        """The value in the option's own type. Text is parsed, so that a command line or a form can supply it."""
        for kind in self.kinds:
            try:
                return _as_kind(value, kind)
            except (ValueError, KeyError, TypeError, OverflowError):
                continue
        raise RevaError(f"{self.name} must be {self.expects}, not {value!r}.")


def _as_kind(value: Any, kind: Any) -> Any:
    word = str(value).strip().lower()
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
