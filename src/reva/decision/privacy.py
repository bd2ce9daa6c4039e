"""Take judges' and other entrants' names out of free text."""

from __future__ import annotations

import copy
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.core.convert import Data
from reva.core.names import locate
from reva.core.scores import Scores
from reva.ranking.result import Ranking
from reva.ranking.table import attribute_columns
from reva.reading.columns import JUDGE_WORDS, words

if TYPE_CHECKING:
    from reva.decision.result import Decision

JUDGE, OTHER_ENTRY = "[a reviewer]", "[another entry]"
_ADDRESS = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_NUMBERED = r"(?:#|\b(?:no\.?|number|paper|submission|proposal|application|entry|project|team|essay)\s*#?)\s*"
_NOT_A_NAME = {*JUDGE_WORDS.split(), "panel", "member", "prof", "professor", "mrs", "the", "van", "von", "der"}
_SHORTEST = 2


def anonymous_ranking(ranking: Ranking) -> Ranking:
    """Without the judges' table, the reasons that name them, or their names in any note, comment or attribute."""
    data, hidden, known = copy.copy(ranking.data), _Hidden(ranking), ranking.data.attributes
    gone = hidden.columns([column.gather(locate(ranking.table["item"], data.items)) for column in known])
    data.attributes = pl.DataFrame([column for column in known if column.name not in gone])
    if isinstance(data, Scores):
        data.anonymous, data.comments = True, pl.DataFrame([without_names(c, hidden.stand_ins) for c in data.comments])
    unwanted = {"why", *attribute_columns(ranking.table, gone)} - {ranking.within}
    return replace(
        ranking,
        table=pl.DataFrame([column for column in ranking.table if column.name not in unwanted]),
        notes=hidden.notes(ranking.notes),
        info=hidden.info(ranking.info),
        data=data,
        build_judges=pl.DataFrame,
        parts={name: anonymous_ranking(part) for name, part in ranking.parts.items()},
    )


def anonymous_decision(decision: Decision) -> Decision:
    hidden, terms, rules = _Hidden(decision.ranking), decision.terms, decision.rules
    gone = hidden.columns(c for c in terms.attributes if c.name not in (rules.cost, rules.within, *rules.quotas))
    attributes = pl.DataFrame([column for column in terms.attributes if column.name not in gone])
    return replace(
        decision,
        table=decision.table.drop(pl.selectors.by_name(attribute_columns(decision.table, gone))),
        notes=hidden.notes(decision.notes),
        info=hidden.info(decision.info),
        terms=replace(terms, ranking=anonymous_ranking(terms.ranking), attributes=attributes),
        stored=decision.record(),
    )


class _Hidden:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking, self.stand_ins = ranking, dict.fromkeys(judges_names(ranking.data), JUDGE)
        self.judges = set(ranking.data.judges) - set(ranking.data.items)

    def names_one(self, texts: pl.Series) -> pl.Series:
        is_numbered = texts.str.contains(r"(?i)\b(judge|reviewer)s? '?#?\d")
        return without_names(texts, self.stand_ins).str.contains(JUDGE, literal=True) | is_numbered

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

    def columns(self, attributes: Iterable[pl.Series]) -> list[str]:
        """The attributes that tell of judges, such as a lead reviewer's name."""
        return [
            column.name
            for column in attributes
            if column.name != "title"
            and (
                any(word.removesuffix("s") in JUDGE_WORDS.split() for word in words(column.name))
                or stands_for_judges(column, self.ranking)
                or (column.dtype == pl.String and self.names_one(column.drop_nulls().unique()).any())
            )
        ]


def judges_names(data: Data) -> set[str]:
    return set().union(*map(spellings, () if getattr(data, "anonymous", False) else data.judges))


def spellings(name: str) -> set[str]:
    """Every way that a person may be named: in full, either way round, or by one part of the name or address."""
    found, parts = set() if name.isdigit() else {name}, re.findall(r"[^\W\d_]{2,}", name.partition("@")[0])
    if len(parts) > 1 or "@" in name:
        found.update(part.capitalize() for part in parts if part.lower() not in _NOT_A_NAME and len(part) > 2)
    return found | ({" ".join(parts), " ".join(reversed(parts))} if len(parts) > 1 else set())


def stands_for_judges(attribute: pl.Series, ranking: Ranking) -> bool:
    """Where each entry has one review, its judge's address or name passes for a fact about the entry."""
    scores = ranking.data
    if not isinstance(scores, Scores) or scores.anonymous or len(scores.score) > scores.size:
        return False
    judge = scores.judge[np.argsort(scores.item)][locate(ranking.table["item"], scores.items)]
    pairs = pl.DataFrame({"judge": judge, "value": attribute})
    return pairs.n_unique() == len(set(judge)) == attribute.n_unique() < len(attribute)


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
