"""The page for a meeting: who is in, what to discuss, the money and the groups, and every entry's route."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from reva.core.notes import typed
from reva.core.wording import listed
from reva.decision.options import OPTIONS
from reva.decision.result import Decision
from reva.decision.wording import bounds, entries, money, odds
from reva.report.html.agenda import VERDICTS, agenda
from reva.report.html.parts import BRIEF_ROWS, MOST_ROWS, details, folds
from reva.report.text.decision import decision_columns, draws, headline, other_attributes


def view(decision: Decision, brief: bool) -> dict[str, Any]:
    rules, table = decision.rules, decision.table
    shared = {"heading": _heading(decision), "headline": headline(decision), "is_grading": rules.is_grading}
    if brief:
        return shared | {"everyone": _listing(decision, table, BRIEF_ROWS)}
    whole = None if rules.is_grading else decision.groups.filter(pl.col("column").is_null())
    return shared | {
        "says_more": rules.is_grading or rules.cost or not decision.is_drawn,
        "lists": _lists(decision),
        "everyone": _listing(decision, table),
        "draws": draws(decision),
        "agenda": agenda(decision),
        "purse": None if whole is None or rules.budget is None else _purse(whole),
        "groups": _groups(decision) if decision.groups.height > 1 and not rules.is_grading else None,
        "rules": list(_rules(decision)),
        "method": decision.info["method"],
        "fingerprint": decision.fingerprint,
        "has_chance": "chance" in table,
    }


def _heading(decision: Decision) -> str:
    size = decision.ranked.height - decision.ranked["item"].is_in(decision.rules.exclude).sum()
    if decision.rules.is_grading:
        return f"Grades for {entries(int(size))}"
    waiting = "" if decision.is_drawn else ", before the draw"
    return f"{len(decision.winners):,} of {entries(int(size))} selected{waiting}"


def _lists(decision: Decision) -> list[dict[str, Any]]:
    """Those who are in, those in the draw and the reserves, for each track; or those with each grade."""
    table, found = decision.ranked, []
    track = decision.terms.attributes[decision.rules.within] if decision.rules.within else None
    if decision.rules.is_grading:
        parts = {
            f"Grade {grade}": table["grade"] == grade for grade in decision.groups["grade"].unique(maintain_order=True)
        }
    else:
        parts = {"Selected": table["selected"], "In the draw": table["selected"].is_null()}
        parts["Reserve list"] = table["reserve"].is_not_null()
    for name, is_in in parts.items():
        rows = np.flatnonzero(is_in.fill_null(False))
        if track is not None:
            rows = rows[track.gather(rows).cast(pl.String).str.to_lowercase().rank("ordinal").arg_sort()]
        if len(rows):
            found.append({"name": name, "size": len(rows), "listing": _listing(decision, table[rows], is_short=True)})
    return found


def _listing(decision: Decision, rows: pl.DataFrame, most: int = MOST_ROWS, is_short: bool = False) -> dict[str, Any]:
    """A short listing has a line an entry, with only the attributes that rules name."""
    shown, rules = rows.head(most), decision.rules
    columns, attributes = decision_columns(decision, shown), other_attributes(decision)
    if is_short:
        attributes = attributes[: len({rules.within, *rules.quotas} - {None, rules.cost})]
        columns.pop("probability", None)  # The route gives it.
    if "reserve" in shown and shown["reserve"].null_count() < shown.height:
        columns = {"reserve": shown["reserve"].cast(pl.String).fill_null("").to_list()} | columns
    if rules.is_grading:
        verdicts, routes = ["plain"] * shown.height, (shown["grade"] + ": " + shown["route"]).fill_null(shown["route"])
    else:
        verdicts, routes = [VERDICTS[selected] for selected in shown["selected"]], shown["route"]
    titles = shown["title"] if "title" in shown else [None] * shown.height
    cells = zip(*columns.values(), strict=True) if columns else [()] * shown.height
    beside = (
        shown["rank"].cast(pl.String).fill_null(""),
        shown["item"],
        titles,
        details(shown, attributes),
        verdicts,
        routes,
        cells,
    )
    return {
        "headings": list(columns),
        "rows": list(zip(*beside, strict=True)),
        "folds": folds(shown.height),
        "left_out": rows.height - shown.height,
    }


def _purse(tracks: pl.DataFrame) -> dict[str, Any]:
    budget, awarded, requested = (float(tracks[name].sum()) for name in ("budget", "awarded", "requested"))
    sums = {"awarded": awarded, "left": budget - awarded, "requested": requested}
    return {name: money(amount) for name, amount in sums.items()} | {"share": round(100 * awarded / (budget or 1), 1)}


def _groups(decision: Decision) -> dict[str, Any]:
    groups, rows = decision.groups, []
    figures = ["entries", "selected", *([] if decision.is_drawn else ["undrawn"])]
    sums = [name for name in ("requested", "awarded", "budget") if name in groups and groups[name].is_not_null().any()]
    for row in groups.head(MOST_ROWS).iter_rows(named=True):
        name = "all" if row["column"] is None else f"{row['column']} {row['group'] or '(blank)'}"
        cells = [f"{row[name]:,}" for name in figures] + [bounds(row["least"] or 0, row["most"])]
        cells += ["" if row[name] is None else money(row[name]) for name in sums]
        rows.append([", ".join(filter(None, [row.get("track"), name])), *cells])
    headings = ["group", *("in the draw" if name == "undrawn" else name for name in figures), "allowed", *sums]
    is_number = [name != "group" for name in headings]
    return {
        "headings": headings,
        "is_number": is_number,
        "rows": rows,
        "folds": folds(len(rows)),
        "cut": None,
        "left_out": 0,
    }


def _rules(decision: Decision) -> Iterator[tuple[str, str]]:
    """Each rule that was set, by its label and in words."""
    for name, value in decision.rules.given().items():
        if name == "quotas":
            words = "; ".join(
                f"{f'each {column}' if group == '*' else f'{column} {group}'}: {bounds(*own)}"
                for column, groups in value.items()
                for group, own in groups.items()
            )
        elif name == "lottery":
            equal = f"Equal lots among those whose {odds(decision.rules.level)} interval holds the line"
            words = equal if value == "equal" else "Each entry is drawn with its chance of belonging"
        elif isinstance(value, dict):
            words = "; ".join(f"{key}: {_figure(entry)}" for key, entry in value.items())
        else:
            words = listed(value, 100) if isinstance(value, list) else _figure(value)
        if name not in ("level", "agenda"):
            yield OPTIONS[name].label, words


def _figure(value: Any) -> str:
    return "yes" if value is True else money(value) if isinstance(value, float) else typed(value)
