"""What a simulation found, and what it assumed, in sentences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from reva.core.wording import counted, listed
from reva.studies.simulation.archive import Archive
from reva.studies.simulation.dealing import FLOOR
from reva.studies.simulation.design import Design
from reva.studies.simulation.pool import Source

_DEALT = {"random": "random dealing", "blocks": "closed blocks", "layered": "layers", "adaptive": "adaptive rounds"}


def arm_name(row: Mapping[str, Any]) -> str:
    method = "the mean" if row["method"] == "mean" else row["method"]
    return f"{_DEALT[row['dealing']]} and {method}" if "dealing" in row else str(method)


def finding(design: Design, table: pl.DataFrame, differences: pl.DataFrame) -> str:
    """A sentence for each amount of reviewing. Of the arms, the last stands for the organiser's choice."""
    sentences = []
    for (effort,), rows in table.group_by(design.effort, maintain_order=True):
        first, last = rows.row(0, named=True), rows.row(-1, named=True)
        judges = f", {counted(design.judges, 'judge')}" if design.judges else ""
        amount = f"a load of {effort:,}" if design.dealings else f"{effort:g} review{'s' * (effort != 1)} an item"
        opening = f"With {design.items:,} items{judges} and {amount}"
        if design.top is not None:
            other = f", against {first['found']:.1f} with {arm_name(first)}" * (rows.height > 1)
            found = f"{last['found']:.1f} of the true top {design.top:,}"
            sentences.append(f"{opening}, expect to find {found} with {arm_name(last)}{other}.")
            continue
        error = f"{opening}, {first['kendall']:.1%} of pairs come out in the wrong order with {arm_name(first)}."
        sentences.append(error + _rivals(rows, differences.filter(pl.col(design.effort) == effort)))
    return "\n".join(sentences)


def _rivals(rows: pl.DataFrame, differences: pl.DataFrame) -> str:
    if rows.height == 1:
        return ""
    better = rows[1:].filter(differences["kendall"] < -2 * differences["kendall_se"]).sort("kendall")
    if better.is_empty():
        return " Nothing else is clearly better."
    best = better.row(0, named=True)
    return f" That falls to {best['kendall']:.1%} with {arm_name(best)}."


def notes(source: Source, design: Design, samples: pl.DataFrame) -> list[str]:
    found = _about_file(source, design) if isinstance(source, Archive) else [_ASSUMED]
    if design.dealings and design.judges:
        used = samples.group_by("dealing", maintain_order=True).agg(
            share=(pl.col("scores") / pl.col("load")).mean() / design.judges
        )
        if short := [f"{share:.0%} in {_DEALT[dealing]}" for dealing, share in used.iter_rows() if share < 0.98]:
            found.append(f"Not all of the loads could be used ({listed(short)}), so the arms may differ in effort.")
        if "adaptive" in design.dealings and design.judges * min(design.load) <= FLOOR * design.items:
            found.append(
                f"At a load of {min(design.load):,}, no review is left to aim once every item has {FLOOR}, "
                "so adaptive rounds are no better than random dealing."
            )
    if samples["unscored"].sum():
        found.append("Some panels left an item without a score. It was placed in the middle.")
    if len(unfinished := samples.filter(~pl.col("finished"))["method"].unique().sort()):
        found.append(
            f"On some panels {listed(unfinished)} did not converge or prove its order. Where a time limit was the "
            "cause, another run may differ."
        )
    return found


_ASSUMED = (
    "The figures hold for judges with this bias and noise. --bias and --noise set them, "
    "and --like estimates them from a past event's scores."
)


def _about_file(archive: Archive, design: Design) -> list[str]:
    if archive.held_out:
        found = [
            f"An item's truth is its mean over judges who are not on the panel, at least "
            f"{archive.witnesses(design.items)} of them. That mean has noise of its own, which adds to every error."
        ]
    else:
        found = ["The truth includes the panel's own scores, which flatters every method and the mean most."]
    if design.dealings and not archive.is_complete:
        found.append(
            "A judge can be dealt only what she really scored, so the panels come from the busiest items and judges."
        )
    return found
