"""A decision as text."""

from __future__ import annotations

import polars as pl

from reva.core.wording import counted, listed, percent
from reva.decision.result import Decision
from reva.decision.wording import entries, money, odds
from reva.ranking.table import attribute_columns
from reva.report.terminal import aligned, formatted, printable, rest_line
from reva.report.text.ranking import as_given, fitted


def headline(decision: Decision) -> str:
    """The outcome in a sentence."""
    groups = decision.groups
    if decision.rules.is_grading:
        counts = groups.group_by("grade", maintain_order=True).agg(pl.col("entries").sum())
        each = [f"{count:,} at {grade}" for grade, count in counts.rows()]
        return f"Graded {entries(int(counts['entries'].sum()))}: {listed(each, 30)}."
    whole = groups.filter(pl.col("column").is_null()).select(pl.selectors.numeric().sum()).row(0, named=True)
    text = f"Selected {whole['selected']:,} of {entries(whole['entries'])}"
    if decision.rules.cost:
        text += f", for {money(whole['awarded'])}"
    if decision.rules.budget is not None:
        text += f" of the budget of {money(whole['budget'])}"
    return f"{text}." if decision.is_drawn else f"{text}, and {whole['undrawn']:,} more await a draw."


def draws(decision: Decision) -> list[str]:
    """A sentence for each draw that was made."""
    found = []
    for draw in decision.info.get("draws", ()):
        if draw["ticket"] is not None:
            among = f"among {entries(draw['entries'])}" + (f" in {draw['track']}" if draw["track"] else "")
            ticket = f", and picked number {draw['ticket']:,} of {counted(draw['tickets'], 'ticket')}"
            found.append(f'The seed "{decision.rules.seed}" drew lots {among}{ticket if draw["tickets"] > 1 else ""}.')
    if decision.terms.announced:
        found.append(f"The draw was made from the record whose fingerprint begins {decision.terms.announced[:16]}.")
    return found


def decision_columns(decision: Decision, rows: pl.DataFrame) -> dict[str, list[str]]:
    """The figures of some rows of the table, in the words and precision that people read."""
    table, cost = decision.table, decision.rules.cost
    columns = {"rating": formatted(rows["rating"])} if "rating" in table else {}
    if "chance" in table:
        columns["chance"] = ["" if chance is None else percent(chance) for chance in rows["chance"]]
    if cost:
        name = attribute_columns(table, [cost])[0]
        columns[printable(name)] = ["" if amount is None else money(amount) for amount in rows[name]]
    if decision.info.get("draws"):
        columns["probability"] = [odds(probability) for probability in rows["probability"]]
    return columns


def other_attributes(decision: Decision) -> list[str]:
    """The table's attributes but the cost, those that rules name first."""
    rules, known = decision.rules, decision.terms.attributes
    names = dict.fromkeys([*filter(None, [rules.within]), *rules.quotas, *known.columns])
    return attribute_columns(decision.table, [name for name in names if name != rules.cost])


def text(decision: Decision, *, most_rows: int | None = None, width: int = 120) -> str:
    rows = decision.table if most_rows is None else decision.table.head(most_rows)
    attributes = other_attributes(decision)
    track = attributes[:1] if decision.rules.within else []
    columns = {name: as_given(rows[name]) for name in (*track, "rank", "item", "title", "grade") if name in rows}
    columns |= decision_columns(decision, rows) | {"route": as_given(rows["route"])}
    if "reserve" in rows and rows["reserve"].null_count() < rows.height:
        columns["reserve"] = as_given(rows["reserve"])
    columns = fitted(columns, [rows[name] for name in attributes[len(track) :]], width)
    lines = aligned(columns, {"item", "title", "grade", "route", *map(printable, attributes)})
    summary = map(printable, [headline(decision), *draws(decision)])
    return "\n".join([*lines, *rest_line(decision.table.height - rows.height), "", *summary])
