"""Take judges' and other entrants' names out of free text."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import polars as pl

from reva.core.convert import Data
from reva.core.scores import Scores
from reva.ranking.result import Ranking
from reva.ranking.table import attribute_columns
from reva.reading.columns import hinting_at

if TYPE_CHECKING:
    from reva.decision.result import Decision

JUDGE, OTHER_ENTRY = "[a reviewer]", "[another entry]"
_ADDRESS = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_NUMBERED = (
    r"(?:#|\b(?:no\.?|number|paper|submission|proposal|application|entry|project|team|essay|judge|reviewer)\s*#?)\s*"
)
_NOT_A_NAME = {"judge", "reviewer", "referee", "panel", "member", "prof", "professor", "mrs", "the", "van", "von"}
_SHORTEST = 2


def anonymous_ranking(ranking: Ranking) -> Ranking:
    """Without the judges' table, the reasons that name them, or their names in any note, comment or attribute."""
    data, hidden = copy.copy(ranking.data), _Hidden(ranking.data)
    data.attributes = hidden.attributes(data.attributes)
    if isinstance(data, Scores):
        data.anonymous, data.comments = True, pl.DataFrame([without_names(c, hidden.stand_ins) for c in data.comments])
    gone = attribute_columns(
        ranking.table, [name for name in ranking.data.attributes.columns if name not in data.attributes]
    )
    return replace(
        ranking,
        table=ranking.table.drop(pl.selectors.by_name("why", *gone, require_all=False)),
        notes=hidden.notes(ranking.notes),
        info=hidden.info(ranking.info),
        data=data,
        build_judges=pl.DataFrame,
        parts={name: anonymous_ranking(part) for name, part in ranking.parts.items()},
    )


def anonymous_decision(decision: Decision) -> Decision:
    hidden, terms, rules = _Hidden(decision.ranking.data), decision.terms, decision.rules
    attributes = hidden.attributes(terms.attributes, kept=[rules.cost, rules.within, *rules.quotas])
    return replace(
        decision,
        table=decision.table.drop(pl.selectors.by_name(set(terms.attributes.columns) - set(attributes.columns))),
        notes=hidden.notes(decision.notes),
        info=hidden.info(decision.info),
        terms=replace(terms, ranking=anonymous_ranking(terms.ranking), attributes=attributes),
        stored=decision.record(),
    )


class _Hidden:
    def __init__(self, data: Data) -> None:
        self.stand_ins = dict.fromkeys(judges_names(data), JUDGE)
        self.judges = set(data.judges) - set(data.items)

    def names_one(self, texts: pl.Series) -> pl.Series:
        return without_names(texts, self.stand_ins).str.contains(JUDGE, literal=True)

    def notes(self, notes: tuple[str, ...]) -> tuple[str, ...]:
        named = self.names_one(pl.Series(list(map(str, notes)), dtype=pl.String))
        return tuple(
            note
            for note, is_named in zip(notes, named, strict=True)
            if not is_named and self.judges.isdisjoint(getattr(note, "names", ()))
        )

    def info(self, info: Mapping[str, Any]) -> dict[str, Any]:
        """A grid's summary names its judges, since they head its columns."""
        summary = without_names(pl.Series([info.get("input") or ""]), self.stand_ins)[0]
        return {name: value for name, value in info.items() if name != "groups"} | {"input": summary}

    def attributes(self, frame: pl.DataFrame, kept: Iterable[str | None] = ()) -> pl.DataFrame:
        """Less the columns about judges, such as a lead reviewer's."""
        about_judges = {*hinting_at("judge", frame.columns)}
        for column in frame.select(pl.col(pl.String)):
            if self.judges.intersection(column):
                about_judges.add(column.name)
        return pl.DataFrame([column for column in frame if column.name not in about_judges - {"title", *kept}])


def judges_names(data: Data) -> set[str]:
    """Every way that a judge may be named: in full, by address, or by any one part of the name."""
    found = set()
    for name in () if getattr(data, "anonymous", False) else data.judges:
        parts = re.findall(r"[^\W\d_]{2,}", name.partition("@")[0])
        if not name.isdigit():
            found.add(name)
        if len(parts) > 1 or "@" in name:
            found.update(part.capitalize() for part in parts if part.lower() not in _NOT_A_NAME and len(part) > 2)
            found.update([" ".join(parts), " ".join(reversed(parts))] if len(parts) > 1 else [])
    return found


def without_names(texts: pl.Series, stand_ins: Mapping[str, str], own: Iterable[set[str]] | None = None) -> pl.Series:
    """Replace each whole name, and every address. `own` has, for each text, the names that may stay in it.

    A name that is one plain word counts only as it is spelt or capitalised, since Grant and Mark are also words.
    """
    names = {name.lower(): name for name in stand_ins if len(name) >= _SHORTEST or name.isdigit()}
    hits = texts.str.to_lowercase().str.extract_many(list(names) or ["\0"], overlapping=True)
    cleaned = []
    for text, found, kept in zip(texts, hits.to_list(), own or [set()] * len(texts), strict=True):
        text = text and re.sub(_ADDRESS, "[an address]", text)
        named = sorted({names[hit] for hit in found or () if hit in names}, key=lambda name: (-len(name), name))
        if named:
            swaps = [None if name in kept else stand_ins[name] for name in named]
            text = re.sub("|".join(f"({_pattern(name)})" for name in named), _Swap(swaps), text)
        cleaned.append(text)
    return pl.Series(texts.name, cleaned, pl.String)


class _Swap:
    def __init__(self, swaps: list[str | None]) -> None:
        self.swaps = swaps

    def __call__(self, match: re.Match[str]) -> str:
        return self.swaps[(match.lastindex or 1) - 1] or match[0]


def _pattern(name: str) -> str:
    if name.isdigit():
        return rf"(?i:{_NUMBERED}){name}(?![\d.,]?\d)"
    if re.search(r"[\u2e80-\ud7af]", name):  # These scripts put no space around a word.
        return re.escape(name)
    spellings = "|".join({name, name.capitalize(), name.upper()}) if name.isalpha() else f"(?i:{re.escape(name)})"
    return rf"(?<!\w)(?:{spellings})(?!\w)"
