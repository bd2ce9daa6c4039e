"""What is known of each entry: the attributes that came with the scores, and those of a list of entries."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.names import MISSING, as_text, locate, name_keys
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed, quoted, suggestion
from reva.decision.options import Rules
from reva.ranking.result import Ranking
from reva.reading.columns import named_for, plain
from reva.reading.exports import cmt, devpost, openreview
from reva.reading.exports.withdrawn import out_of_running
from reva.reading.rosters.columns import as_table
from reva.reading.table import Table

_CURRENCY = r"\p{Sc}|\b[A-Z]{3}\b|^[A-Z]{3}|[A-Z]{3}$|\b(?:kr|Fr|zł)\b\.?"


def described(ranking: Ranking, entries: Any, rules: Rules) -> tuple[pl.DataFrame, Rules, list[str]]:
    """Attributes for the ranking's rows, and the rules with every column and entry under its exact name."""
    items, data, notes = ranking.table["item"], ranking.data, list[str]()
    columns = {column.name: column.gather(locate(items, data.items)) for column in data.attributes}
    if ranking.within:
        columns = {name: own for name, own in columns.items() if name.casefold() != ranking.within.casefold()}
        columns[ranking.within] = ranking.table[ranking.within]
    withdrawn: list[str] = []
    has_decimal_comma = getattr(getattr(data.provenance, "table", None), "decimal_comma", False)
    if entries is not None:
        table = openreview.submissions(cmt.papers(devpost.projects(as_table(entries, "entries"))))
        has_decimal_comma |= table.decimal_comma
        listing = _listed(table, ranking, notes)
        for column in listing:
            name = next((name for name in columns if name.casefold() == column.name.casefold()), column.name)
            if name != ranking.within:
                columns[name] = _filled_from(column, columns.get(name))
        withdrawn = list({name: None for out in out_of_running(Table(listing)).values() for name in items.filter(out)})
    if withdrawn:
        cause = f"The list of entries marks {listed(withdrawn, 10)} as out of the running."
        notes.append(Note("withdrawn", cause, names=withdrawn))
    attributes = pl.DataFrame(columns)
    quotas: dict[str, Any] = {}
    for given, groups in rules.quotas.items():
        quotas.setdefault(_column(attributes, "quotas", given), {}).update(groups)
    rules = replace(
        rules,
        cost=rules.cost and _column(attributes, "cost", rules.cost),
        within=_column(attributes, "within", rules.within) if rules.within else ranking.within,
        quotas=quotas,
        include=_entries(ranking, "include", rules.include),
        exclude=_entries(ranking, "exclude", [*rules.exclude, *withdrawn]),
        anchors=dict(zip(_entries(ranking, "anchors", list(rules.anchors)), rules.anchors.values(), strict=False)),
    )
    if rules.cost:
        attributes = attributes.with_columns(_amounts(attributes[rules.cost], items, has_decimal_comma))
    return attributes, rules, notes


def _filled_from(column: pl.Series, fallback: pl.Series | None) -> pl.Series:
    if fallback is None or not column.has_nulls():
        return column
    if column.dtype != fallback.dtype:
        column, fallback = as_text(column), as_text(fallback)
    return column.fill_null(fallback)


def _listed(table: Table, ranking: Ranking, notes: list[str]) -> pl.DataFrame:
    """The list's columns for the ranking's rows. Its names are in the column that knows the most of the entries."""
    table.check_widths()
    items = ranking.table["item"]
    usable = [c.name for c in table.frame if not c.dtype.is_nested() and c.dtype not in (pl.Object, pl.Binary)]
    keys, usual = name_keys(items.unique()), named_for("item", usable) or [c for c in usable if plain(c) == "id"]
    known = {name: int(keys.is_in(name_keys(table.text(name).drop_nulls()).implode()).sum()) for name in usable}
    if not any(known.values()):
        raise table.error(None, f"no column of the list of entries names those that were ranked, like {items[0]!r}.")
    fit = {name: (name in usual and 2 * count > max(known.values()), count) for name, count in known.items()}
    key, *rivals = (name for name in usable if fit[name] == max(fit.values()))
    if rivals := [name for name in rivals if not name_keys(table.text(name)).equals(name_keys(table.text(key)))]:
        raise table.error(None, f"the entries' names could be in {quoted([key, *rivals])}. Give one the header 'item'.")
    frame = table.frame.select(pl.selectors.by_name(usable)).with_columns(table.text(key))
    frame = frame.filter(frame[key].is_not_null()).unique(maintain_order=True)
    code = locate(frame[key], ranking.data.items)
    for name in frame[key].filter(pl.Series(code).is_duplicated() & pl.Series(code != MISSING)):
        raise table.error(None, f"{name!r} is in the list of entries twice, with different details. Keep one row.")
    row = np.full(ranking.data.size, frame.height)
    row[code[code != MISSING]] = np.flatnonzero(code != MISSING)
    row = row[locate(items, ranking.data.items)]
    notes += table.notes
    if len(unjudged := frame[key].filter(code == MISSING)):
        cause = f"In the list of entries but never judged, and so left out: {listed(unjudged, 10)}."
        notes.append(Note("unjudged", cause, names=unjudged))
    if len(unlisted := items.filter(row == frame.height)):
        cause = f"Judged, and competing, but not in the list of entries: {listed(unlisted, 10)}. "
        notes.append(Note("not-listed", cause, "If any withdrew, give ", Setting("exclude"), ".", names=unlisted))
    titles = [] if "title" in frame.columns else named_for("title", [name for name in usable if name != key])
    frame = frame.drop(key).rename({name: "title" for name in titles[:1] if "title" in plain(name)})
    return pl.DataFrame([column.extend_constant(None, 1).gather(row) for column in frame])


def _column(attributes: pl.DataFrame, option: str, given: str) -> str:
    if len(found := Table(attributes).matching(given)) == 1:
        return found[0]
    known = f"{suggestion(given, attributes.columns)} They have {quoted(attributes.columns, 15)}."
    raise RevaError(
        Setting(option),
        f" names the column {given!r}, which the entries do not have.{known if attributes.width else ''} ",
        "A column of the scores counts if it never differs for one entry. Give any others with ",
        Setting("entries"),
        ".",
        kind="no-column",
    )


def _entries(ranking: Ranking, option: str, typed: list[str]) -> list[str]:
    """Exact names. A text that is no name may list several, with commas."""
    items = ranking.data.items
    is_whole = locate(pl.Series(typed, dtype=pl.String), items) != MISSING
    parts = [[text] if whole else text.split(",") for text, whole in zip(typed, is_whole, strict=True)]
    names = pl.Series([name.strip() for part in parts for name in part], dtype=pl.String)
    codes = locate(names, items)
    for name in names.filter(codes == MISSING):
        cause = f" names {name!r}, which is not among the judged entries.{suggestion(name, items)}"
        raise RevaError(Setting(option), cause, kind="unknown-name", names=[name])
    found, ranked = items.gather(codes).unique(maintain_order=True).to_list(), set(ranking.order)
    if option != "exclude" and (out := [name for name in found if name not in ranked]):
        raise RevaError(Setting(option), f" names {listed(out)}, which the ranking excludes.", kind="impossible")
    return found


def _amounts(column: pl.Series, items: pl.Series, has_decimal_comma: bool) -> pl.Series:
    """Sums of money as people type them: with a currency, and with marks between the thousands."""
    if not column.dtype.is_numeric():
        text = column.cast(pl.String).str.strip_chars()
        if len(currencies := text.str.extract(f"({_CURRENCY})").drop_nulls().unique().sort()) > 1:
            raise RevaError(f"{column.name!r} has sums in {listed(currencies)}. Use one currency.", kind="bad-cell")
        text = text.str.replace_all(rf"{_CURRENCY}|[\s'\u2019]|[.,]-+$", "")
        grouped = {mark: text.str.contains(rf"^[1-9]\d{{0,2}}(\{mark}\d{{3}})+$") for mark in ",."}
        for mark, is_grouped in grouped.items():
            is_only_use = is_grouped.sum() == text.str.contains(mark, literal=True).sum()
            is_round = text.filter(is_grouped).str.contains(r"00$|\..*\.").any()
            if is_only_use and (mark == "," or has_decimal_comma or (is_round and not grouped[","].any())):
                text = text.str.replace_all(mark, "", literal=True)
        for item, cell, bare in zip(items, column, text, strict=True):
            if bare and re.search(r"\d", bare) and not re.fullmatch(r"[-+\d.,]+([eE]\+?\d+)?", bare):
                cause = f"{column.name!r} is {cell!r} for {item}. Write the sum in full, in digits."
                raise RevaError(cause, kind="bad-cell", names=[item])
        column = text.set(~text.str.contains(r"\d").fill_null(True), None)
    values = Table(column.to_frame(), decimal_comma=has_decimal_comma).numbers(column.name)
    if len(odd := items.filter((values < 0) | (values > 1e15))):
        cause = f"{column.name!r} is negative or too large for {counted(len(odd), 'entry', 'entries')}: {listed(odd)}."
        raise RevaError(cause, kind="bad-cell", names=odd)
    return pl.Series(column.name, values, nan_to_null=True)
