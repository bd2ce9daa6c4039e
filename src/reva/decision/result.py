"""A finished decision, and the terms that it follows from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.core.result import Result
from reva.decision.lottery import Lottery
from reva.decision.options import OPTIONS, Rules
from reva.ranking.result import Ranking

if TYPE_CHECKING:
    from reva.decision.feedback import Feedback


@dataclass(frozen=True, eq=False)
class Terms:
    """All that settles an outcome, and all that a record keeps. The frames follow the rows of the ranking's table.

    `estimates` has the model's `mean`, `sd` and `chance`, null where it has none. `lotteries` has one for each track,
    with a single ticket where nothing is left to chance. `sources` are the input files, and `reading` their options.
    `unranked_attributes` are those of the entries that the ranking left out. `announced` is the fingerprint that the
    decision had before its draw, if it was made in two steps.
    """

    ranking: Ranking
    attributes: pl.DataFrame
    rules: Rules
    estimates: pl.DataFrame
    lotteries: Mapping[str, Lottery] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    sources: Mapping[str, bytes] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)
    announced: str | None = None
    unranked_attributes: pl.DataFrame = field(default_factory=pl.DataFrame)

    @property
    def all_attributes(self) -> pl.DataFrame:
        """The attributes for every row of the decision's table."""
        return self.attributes.vstack(self.unranked_attributes) if self.unranked_attributes.height else self.attributes


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Result):
    """`table` has a row an entry, in the order of rank: whether it is `selected`, the `probability` of that before any
    draw, its `route`, its place on the `reserve` list and its `chance` of belonging. `selected` is null for those who
    await a draw. With grades, it has the `grade` and the `chance` that the grade is right. Entries that the ranking
    excluded come last, without a rank.

    `groups` has the winners and the money for each track and each group with a quota.
    """

    table: pl.DataFrame
    notes: tuple[Note, ...]
    info: Mapping[str, Any]
    terms: Terms
    groups: pl.DataFrame
    stored: bytes | None = None

    @property
    def ranking(self) -> Ranking:
        return self.terms.ranking

    @property
    def rules(self) -> Rules:
        return self.terms.rules

    @property
    def ranked(self) -> pl.DataFrame:
        """The rows of `table` that the ranking has too."""
        return self.table.head(self.ranking.table.height)

    @property
    def winners(self) -> list[str]:
        """Those who are in, best first."""
        return [] if self.rules.is_grading else self.table["item"].filter(self.table["selected"]).to_list()

    @property
    def is_drawn(self) -> bool:
        """False while a lottery or a tie awaits its seed."""
        return self.rules.is_grading or not self.table["selected"].has_nulls()

    @cached_property
    def agenda(self) -> pl.DataFrame:
        """The entries most worth discussing, with the `question` to settle. `row` is the position in `table`."""
        from reva.decision.agenda import agenda

        return agenda(self)

    def draw(self, seed: str | int) -> Decision:
        """Draw the lottery that this decision has laid out. No model is fitted again."""
        from reva.decision.outcome import settle

        if self.is_drawn:
            raise RevaError("This decision leaves nothing to draw.", kind="bad-option")
        rules = replace(self.rules, seed=OPTIONS["seed"].check(seed) or None)
        return settle(replace(self.terms, rules=rules, announced=self.fingerprint))

    def with_sources(self, files: Mapping[str, bytes], reading: Mapping[str, Any] | None = None) -> Decision:
        """The same decision, whose record will also hold the original files and the options that read them."""
        return replace(self, terms=replace(self.terms, sources=dict(files), reading=dict(reading or {})), stored=None)

    def record(self) -> bytes:
        """The record, as `write` saves it under a name that ends in .reva."""
        from reva.decision.record import packed

        return self.stored or packed(self._members)

    @cached_property
    def fingerprint(self) -> str:
        """The record's SHA-256 fingerprint, for the minutes."""
        from reva.decision.record import fingerprint, unpacked

        return fingerprint(unpacked(self.stored, "the record") if self.stored else self._members)

    def feedback(self, comments: Sequence[str] | str | None = None, *, title: str | None = None) -> Feedback:
        """What to tell each entrant. `comments` names the columns to pass on; by default, those clearly for them."""
        from reva.decision.feedback import Feedback

        return Feedback(self, comments, title)

    def without_judges(self) -> Decision:
        """The same decision for readers who must not learn who judged. Its record is still the whole one."""
        from reva.decision.privacy import anonymous_decision

        return anonymous_decision(self)

    def tables(self) -> dict[str, pl.DataFrame]:
        agenda = self.agenda.drop("row")
        return {"table": self.table, "groups": self.groups} | ({"agenda": agenda} if agenda.height else {})

    @cached_property
    def _members(self) -> dict[str, bytes]:
        from reva.decision.record import members

        return members(self)


def unranked(ranking: Ranking) -> pl.Series:
    """The entries that were judged, and that the ranking excludes."""
    items = ranking.data.items
    return items.filter(~items.is_in(ranking.table["item"].implode())).sort().alias("item")


def estimates_of(ranking: Ranking) -> pl.DataFrame:
    beliefs = [part.posterior for part in (ranking.parts.values() if ranking.parts else [ranking])]
    columns = {name: np.full(ranking.table.height, np.nan) for name in ("mean", "sd", "chance")}
    if len(known := [belief for belief in beliefs if belief is not None]) == len(beliefs):
        columns |= {name: np.concatenate([getattr(belief, name) for belief in known]) for name in ("mean", "sd")}
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.Float64), nan_to_null=True)
