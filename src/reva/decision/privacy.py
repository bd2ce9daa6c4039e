"""Rankings and decisions for readers who must not learn who judged."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.core.convert import Data
from reva.core.names import locate
from reva.core.notes import Note
from reva.core.scores import Scores
from reva.decision.mentions import JUDGE, spellings, without_names
from reva.ranking.result import Ranking
from reva.ranking.table import attribute_columns
from reva.reading.columns import JUDGE_WORDS, mentions, words

if TYPE_CHECKING:
    from reva.decision.result import Decision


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
    bare = without_attributes(decision, gone)
    terms = replace(bare.terms, ranking=anonymous_ranking(terms.ranking))
    return replace(bare, notes=hidden.notes(decision.notes), info=hidden.info(decision.info), terms=terms)


def without_attributes(decision: Decision, gone: list[str]) -> Decision:
    """Its record is still the whole one."""
    attributes, others = (
        pl.DataFrame([column for column in own if column.name not in gone])
        for own in (decision.terms.attributes, decision.terms.unranked_attributes)
    )
    return replace(
        decision,
        table=decision.table.drop(pl.selectors.by_name(attribute_columns(decision.table, gone))),
        terms=replace(decision.terms, attributes=attributes, unranked_attributes=others),
        stored=decision.record(),
    )


class _Hidden:
    def __init__(self, ranking: Ranking) -> None:
        self.ranking, self.stand_ins = ranking, dict.fromkeys(judges_names(ranking.data), JUDGE)
        self.judges = set(ranking.data.judges) - set(ranking.data.items)

    def names_one(self, texts: pl.Series) -> pl.Series:
        is_numbered = texts.str.contains(r"(?i)\b(judge|reviewer)s? '?#?\d")
        return without_names(texts, self.stand_ins).str.contains(JUDGE, literal=True) | is_numbered

    def notes(self, notes: tuple[Note, ...]) -> tuple[Note, ...]:
        named = self.names_one(pl.Series(list(map(str, notes)), dtype=pl.String))
        return tuple(
            note
            for note, is_named in zip(notes, named, strict=True)
            if not is_named and self.judges.isdisjoint(note.names)
        )

    def info(self, info: Mapping[str, Any]) -> dict[str, Any]:
        """A grid's summary names its judges, since they head its columns."""
        summary = without_names(pl.Series([info.get("input") or ""]), self.stand_ins)[0]
        return {name: value for name, value in info.items() if name != "groups"} | {"input": summary}

    def columns(self, attributes: Iterable[pl.Series]) -> list[str]:
        """The attributes that tell of judges, such as a lead reviewer's name, and anyone's address or number."""
        return [
            column.name
            for column in attributes
            if column.name != "title"
            and (
                any(word.removesuffix("s") in JUDGE_WORDS.split() for word in words(column.name))
                or mentions(column.name, "email emails mail phone telephone mobile")
                or stands_for_judges(column, self.ranking)
                or (column.dtype == pl.String and self.names_one(column.drop_nulls().unique()).any())
            )
        ]


def judges_names(data: Data) -> set[str]:
    names = [*getattr(data, "aliases", ()), *(() if getattr(data, "anonymous", False) else data.judges)]
    return set().union(*map(spellings, names))


def stands_for_judges(attribute: pl.Series, ranking: Ranking) -> bool:
    """Where each entry has one review, its judge's address or name passes for a fact about the entry."""
    scores = ranking.data
    if not isinstance(scores, Scores) or scores.anonymous or len(scores.score) > scores.size:
        return False
    judge = scores.judge[np.argsort(scores.item)][locate(ranking.table["item"], scores.items)]
    pairs = pl.DataFrame({"judge": judge, "value": attribute})
    return pairs.n_unique() == len(set(judge)) == attribute.n_unique() < len(attribute)
