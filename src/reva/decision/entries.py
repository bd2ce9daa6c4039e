"""What is known of each entry: the attributes that came with the scores, and those of a list of entries."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.names import MISSING, as_text, locate, name_keys
from reva.core.notes import Note, Setting
from reva.core.wording import listed, names_listed, quoted, suggestion
from reva.decision.amounts import with_amounts
from reva.decision.groups import as_groups
from reva.decision.options import Rules
from reva.decision.result import unranked
from reva.ranking.result import Ranking
from reva.reading.columns import named_for, plain
from reva.reading.exports.withdrawn import out_of_running
from reva.reading.narrow import with_whole_names
from reva.reading.rosters.columns import as_table
from reva.reading.rosters.entries import plain_entries
from reva.reading.table import Table


def described(ranking: Ranking, entries: Any, rules: Rules) -> tuple[pl.DataFrame, Rules, list[Note]]:
    """Attributes for the ranked entries and then the unranked, and the rules with every name made exact."""
    items, data, notes = pl.concat([ranking.table["item"], unranked(ranking)]), ranking.data, list[Note]()
    columns = {column.name: column.gather(locate(items, data.items)) for column in data.attributes}
    if ranking.within:
        columns = {name: own for name, own in columns.items() if name.casefold() != ranking.within.casefold()}
        columns[ranking.within] = ranking.table[ranking.within].extend_constant(None, len(items) - ranking.table.height)
    withdrawn, unlisted = list[str](), items.clear()
    has_decimal_comma = getattr(getattr(data.provenance, "table", None), "decimal_comma", False)
    if entries is not None:
        table = plain_entries(as_table(entries, "entries"))
        has_decimal_comma |= table.decimal_comma
        listing, unlisted = _listed(table, ranking, items, notes)
        for column in listing:
            name = next((name for name in columns if name.casefold() == column.name.casefold()), column.name)
            if name != ranking.within:
                columns[name] = _filled_from(column, columns.get(name))
        withdrawn = list({name: None for out in out_of_running(Table(listing)).values() for name in items.filter(out)})
    if withdrawn:
        cause = f"The list of entries marks {names_listed(withdrawn)} as out of the running."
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
    is_competing = items.is_in(ranking.table["item"].implode()) & ~items.is_in(rules.exclude)
    is_unlisted = is_competing & items.is_in(unlisted.implode())
    for name in dict.fromkeys([*rules.quotas, *filter(None, [rules.within])]):
        if len(lost := items.filter(is_unlisted & attributes[name].is_null())):
            cause = f"The list of entries lacks {listed(lost, 10)}, so their {name!r} is unknown. Add them, or give "
            raise RevaError(cause, Setting("exclude"), ".", kind="not-listed", names=lost)
        if name != ranking.within:
            attributes = attributes.with_columns(as_groups(attributes[name], is_competing, rules, notes))
    if len(unlisted := items.filter(is_unlisted)):
        cause = f"Judged, and competing, but not in the list of entries: {listed(unlisted, 10)}. "
        notes.append(Note("not-listed", cause, "If any withdrew, give ", Setting("exclude"), ".", names=unlisted))
    if rules.cost:
        attributes = with_amounts(attributes, rules.cost, items, has_decimal_comma)
    return attributes, rules, notes


def _filled_from(column: pl.Series, fallback: pl.Series | None) -> pl.Series:
    if fallback is None or not column.has_nulls():
        return column
    if column.dtype != fallback.dtype:
        column, fallback = as_text(column), as_text(fallback)
    return column.fill_null(fallback)


def _listed(table: Table, ranking: Ranking, items: pl.Series, notes: list[Note]) -> tuple[pl.DataFrame, pl.Series]:
    """The list's columns for these items, and those that it lacks. Its names are in the column that knows the most."""
    table.check_widths()
    table = table.adding(*(column for column in with_whole_names(table, {}).frame if column.name not in table.columns))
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
    if len(twice := frame[key].filter(pl.Series(code).is_duplicated() & pl.Series(code != MISSING))):
        raise table.error(None, f"{twice[0]!r} is in the list of entries twice, with different details. Keep one row.")
    row = np.full(ranking.data.size, frame.height)
    row[code[code != MISSING]] = np.flatnonzero(code != MISSING)
    row = row[locate(items, ranking.data.items)]
    notes += [Note("", "In the list of entries: ", note) for note in table.notes]
    if len(unjudged := frame[key].filter(code == MISSING)):
        cause = f"In the list of entries but never judged, and so left out: {listed(unjudged, 10)}."
        notes.append(Note("unjudged", cause, names=unjudged))
    titles = [] if "title" in frame.columns else named_for("title", [name for name in usable if name != key])
    frame = frame.drop(key).rename({name: "title" for name in titles[:1] if "title" in plain(name)})
    listing = pl.DataFrame([column.extend_constant(None, 1).gather(row) for column in frame])
    return listing, items.filter(row == frame.height)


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
    if len(unknown := names.filter(codes == MISSING)):
        name = unknown[0]
        cause = f" names {name!r}, which is not among the judged entries.{suggestion(name, items)}"
        raise RevaError(Setting(option), cause, kind="unknown-name", names=[name])
    found, ranked = items.gather(codes).unique(maintain_order=True).to_list(), set(ranking.order)
    if option != "exclude" and (out := [name for name in found if name not in ranked]):
        raise RevaError(Setting(option), f" names {listed(out)}, which the ranking excludes.", kind="impossible")
    return found
