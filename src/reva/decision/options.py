"""The options of `decide`, declared once for the library, the command and a form."""
# ruff: noqa: RUF009

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Literal

from reva.core.errors import RevaError
from reva.core.notes import Setting
from reva.core.wording import listed, quoted, suggestion
from reva.ranking.options import Option

Bounds = tuple[int, int | None]
EVERY_GROUP = "*"
_EMPTY = ("", "{}", "[]", "()")
_MULTIPLES = {"k": 1e3, "m": 1e6}


@dataclass(frozen=True)
class Rule:
    """One option. `kind` is "number", "text", "column", "switch", "choice" or "list" (typed one a line, or repeated).

    `check` takes a Python value or typed text, and returns the value.
    """

    name: str
    kind: str
    label: str
    help: str
    example: str
    parse: Callable[[Any], Any]
    choices: tuple[str, ...] = ()

    def check(self, value: Any) -> Any:
        try:
            return self.parse(value)
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
            shown = quoted(value) if isinstance(value, list) else repr(value)
            cause = f" cannot be {shown}. {self.help} For example: {self.example}"
            raise RevaError(Setting(self.name), cause, kind="bad-option") from None


def _lines(value: Any) -> list[str]:
    texts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [line.strip() for text in texts for line in str(text).splitlines() if line.strip()]


def _pairs(value: Any) -> list[tuple[str, Any]]:
    """A mapping, or `name=value` texts. A name may hold a comma, since a comma parts only whole pairs."""
    if isinstance(value, Mapping):
        return [(str(name), entry) for name, entry in value.items()]
    pairs = []
    for line in _lines(value):
        for name, entry in re.findall(r"([^=]+)=([^=]*?)(?:[,;](?!\d{3}[,;.])(?=[^=]+=)|[,;]?$)", line) or [("", "")]:
            if not name.strip():
                raise ValueError(line)
            pairs.append((name.strip(), entry.strip()))
    if len(dict(pairs)) < len(pairs):
        raise ValueError(value)
    return pairs


def _count(value: Any) -> int:
    count = int(str(value).strip().removesuffix(".0"))
    if not 0 <= count <= 10**15:
        raise ValueError(value)
    return count


def _number(value: Any) -> float:
    if not math.isfinite(number := float(str(value))):
        raise ValueError(value)
    return number


def _money(value: Any) -> float:
    """2000000, 2e6, 2,000,000, 2.000.000, $2m or 150k."""
    text = re.sub(r"^[$€£¥]|[$€£¥]$|[\s_']|,(?=\d{3}(?!\d))", "", str(value).strip().lower())
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2}((\.\d{3}){2,}|\.\d00)", text):
        text = text.replace(".", "")
    amount = _number(text[:-1]) * _MULTIPLES[text[-1]] if text[-1:] in _MULTIPLES else _number(text)
    if not 0 <= amount <= 1e15:
        raise ValueError(value)
    return round(amount, 6)


def _for_each_track(parse: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def parsed(value: Any) -> Any:
        if isinstance(value, Mapping) or "=" in str(value):
            return {name: parse(entry) for name, entry in _pairs(value)}
        return parse(value)

    return parsed


def _bounds(value: Any) -> Bounds:
    least, most = re.split(r"\s*(?:-|\u2013|\.\.|to)\s*", value.strip()) if isinstance(value, str) else value
    low, high = _count(least or 0), None if most in (None, "", math.inf) else _count(most)
    if high is not None and low > high:
        raise ValueError(value)
    return low, high


def _quotas(value: Any) -> dict[str, dict[str, Bounds]]:
    """A mapping, or texts like `field:Life=3-6,Social=4-; site:*=0-2`."""
    texts = (text for line in _lines(value) for text in re.split(r"(?<=[\d-]);(?=[^=]+:)", line))
    columns = value.items() if isinstance(value, Mapping) else (text.split(":", 1) for text in texts)
    quotas: dict[str, dict[str, Bounds]] = {}
    for column, groups in columns:
        for group, bounds in [(EVERY_GROUP, groups)] if isinstance(groups, tuple) else _pairs(groups):
            if quotas.setdefault(str(column).strip(), {}).setdefault(group, _bounds(bounds)) != _bounds(bounds):
                raise ValueError(group)
    return quotas


def typed_quotas(quotas: Mapping[str, Mapping[str, Bounds]]) -> str:
    def typed(groups: Mapping[str, Bounds]) -> str:
        return ", ".join(f"{group}={least}-{'' if most is None else most}" for group, (least, most) in groups.items())

    return "; ".join(f"{column}:{typed(groups)}" for column, groups in quotas.items())


def _bands(value: Any) -> dict[str, float]:
    shares = {grade: _number(str(share).rstrip("% ")) for grade, share in _pairs(value)}
    if len(shares) < 2 or min(shares.values()) < 0 or not sum(shares.values()):
        raise ValueError(value)
    return shares


def _level(value: Any) -> float:
    level = _number(value[:-1]) / 100 if str(value).endswith("%") else _number(value)
    level = level / 100 if level > 1 else level
    if not 0 < level < 1:
        raise ValueError(value)
    return level


def _text(value: Any) -> str:
    if not isinstance(value, str | Real):
        raise TypeError(value)
    return str(value).strip().encode().decode()


def _rule(kind: str, label: str, help: str, example: str, parse: Any, default: Any = None, **more: Any) -> Any:
    declared = {"kind": kind, "label": label, "help": help, "example": example, "parse": parse, **more}
    if isinstance(default, dict | list):
        return field(default_factory=type(default), metadata=declared)
    return field(default=default, metadata=declared)


@dataclass(frozen=True)
class Rules:
    """The checked value of every option."""

    top: int | dict[str, int] | None = _rule(
        "text", "Places", "How many win, or how many in each track.", "20, or theory=8,systems=12",
        _for_each_track(_count),
    )  # fmt: skip
    budget: float | dict[str, float] | None = _rule(
        "text", "Budget", "The money to give out, or that of each track.", "2000000, or Life=1.2m,Social=800k",
        _for_each_track(_money),
    )  # fmt: skip
    cost: str | None = _rule("column", "Cost", "The column that holds what each entry costs.", "amount", _text)
    fill: bool = _rule(
        "switch", "Fill with what is left", "Give the money that is left to lower entries that fit in it.", "yes",
        Option("fill", bool, False, "").check, False,
    )  # fmt: skip
    quotas: dict[str, dict[str, Bounds]] = _rule(
        "list", "Quotas", "The least and the most winners for a group of a column; * is every group.",
        "field:Life=5-12, or field:Social=3-, or institution:*=0-2", _quotas, {},
    )  # fmt: skip
    within: str | None = _rule("column", "Tracks", "A column whose groups are each cut on their own.", "track", _text)
    include: list[str] = _rule("list", "Pinned", "An entry that wins whatever its rank.", "P03", _lines, [])
    exclude: list[str] = _rule(
        "list", "Excluded", "An entry that does not compete. Its reviews still count in the fit.", "P07", _lines, []
    )
    min_rating: float | None = _rule(
        "number", "Lowest acceptable rating", "No entry that is rated worse than this wins.", "6.5", _number
    )
    lottery: str | None = _rule(
        "choice", "Lottery", "Draw equal lots at the line, or draw each entry with its chance of belonging.",
        "equal, or chance", Option("lottery", Literal["equal", "chance"] | None, None, "").check,
        choices=("equal", "chance"),
    )  # fmt: skip
    level: float = _rule(
        "number", "Lottery interval", "Equal lots are for those whose interval of this level holds the line.", "0.5",
        _level, 0.5,
    )  # fmt: skip
    seed: str | None = _rule(
        "text", "Seed", "Public text that decides a lottery or a tie. Without it, nothing is drawn.",
        "Lotto 6 March: 4 11 23 30 38 41", _text,
    )  # fmt: skip
    reserves: int = _rule("number", "Reserves", "The length of the reserve list.", "5", _count, 5)
    agenda: int = _rule("number", "Agenda", "How many entries the meeting's agenda holds.", "10", _count, 10)
    bands: dict[str, float] = _rule(
        "text", "Grades by share", "Grades from best to worst, each with its share.", "A=20,B=30,C=50", _bands, {}
    )
    anchors: dict[str, str] = _rule(
        "list", "Grades by anchor", "An entry and its known grade. Each grade needs at least one.", "essay-12=A",
        lambda value: {entry: _text(grade) for entry, grade in _pairs(value)}, {},
    )  # fmt: skip

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Rules:
        """From Python values or typed text. None and blank text leave an option at its default."""
        if unknown := given.keys() - OPTIONS.keys():
            name = min(unknown)
            offer = f"{suggestion(name, OPTIONS)} Its options are {listed(OPTIONS, 20)}."
            raise RevaError(f"decide has no option {name!r}.{offer}", kind="bad-option")
        filled = {
            name: value for name, value in given.items() if value is not None and str(value).strip() not in _EMPTY
        }
        return cls(**{name: OPTIONS[name].check(value) for name, value in filled.items()})

    @property
    def is_grading(self) -> bool:
        return bool(self.bands or self.anchors)

    def given(self) -> dict[str, Any]:
        """The options that are not at their defaults."""
        return {name: value for name, value in vars(self).items() if value != getattr(Rules(), name)}


OPTIONS = {declared.name: Rule(declared.name, **declared.metadata) for declared in fields(Rules)}
