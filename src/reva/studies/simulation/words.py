"""What a simulation found, and what it assumed, in sentences."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import polars as pl

from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed
from reva.studies.simulation.archive import Archive
from reva.studies.simulation.dealing import FLOOR
from reva.studies.simulation.pool import Source
from reva.studies.simulation.scenario import Scenario

_DEALT = {"random": "random dealing", "blocks": "closed blocks", "layered": "layers", "adaptive": "adaptive rounds"}
_ASKED = {"score": "scores", "pair": "pairs", "walk": "a walk", "order": "small orders"}


def arm_name(row: Mapping[str, Any]) -> str:
    if "ask" in row:
        return _ASKED[row["ask"]]
    method = "the mean" if row["method"] == "mean" else row["method"]
    return f"{_DEALT[row['dealing']]} and {method}" if "dealing" in row else str(method)


def finding(scenario: Scenario, table: pl.DataFrame, differences: pl.DataFrame) -> str:
    """A sentence for each amount of reviewing. Of the arms, the last stands for the organiser's choice."""
    sentences = []
    for (effort,), rows in table.group_by(scenario.effort, maintain_order=True):
        first, last = rows.row(0, named=True), rows.row(-1, named=True)
        judges = f", {counted(scenario.judges, 'judge')}" if scenario.judges else ""
        reviews = "review" if effort == 1 else "reviews"
        amount = f"a load of {effort:,}" if scenario.load else f"{effort:g} {reviews} an item"
        opening = f"With {scenario.items:,} items{judges} and {amount}"
        if scenario.asks:
            (best, *others) = rows.sort("found", descending=True, maintain_order=True).iter_rows(named=True)
            found = f"{best['found']:.1f} of the true top {scenario.top:,} with {arm_name(best)}"
            rest = listed([f"{row['found']:.1f} with {arm_name(row)}" for row in others])
            sentences.append(f"{opening}, expect to find {found}{f', against {rest}' if rest else ''}.")
            continue
        if scenario.top is not None:
            other = f", against {first['found']:.1f} with {arm_name(first)}" if rows.height > 1 else ""
            found = f"{last['found']:.1f} of the true top {scenario.top:,}"
            sentences.append(f"{opening}, expect to find {found} with {arm_name(last)}{other}.")
            continue
        error = f"{opening}, {first['kendall']:.1%} of pairs come out in the wrong order with {arm_name(first)}."
        sentences.append(error + _rivals(rows, differences.filter(pl.col(scenario.effort) == effort)))
    return "\n".join(sentences)


def _rivals(rows: pl.DataFrame, differences: pl.DataFrame) -> str:
    if rows.height == 1:
        return ""
    better = rows[1:].filter(differences["kendall"] < -2 * differences["kendall_se"]).sort("kendall")
    if better.is_empty():
        return " Nothing else is clearly better."
    best = better.row(0, named=True)
    return f" That falls to {best['kendall']:.1%} with {arm_name(best)}."


def notes(source: Source, scenario: Scenario, samples: pl.DataFrame) -> list[Note]:
    found = _about_file(source, scenario) if isinstance(source, Archive) else [_assumed()]
    if scenario.asks:
        cause = (
            "A load counts the items that a judge looks at, so it is half as many pairs. She is taken to compare by "
            "the same opinions as she scores by. If she is in fact surer in comparing, comparisons gain."
        )
        found.append(Note("assumed", cause))
    if scenario.dealings and scenario.judges:
        used = samples.group_by("dealing", maintain_order=True).agg(
            share=(pl.col("scores") / pl.col("load")).mean() / scenario.judges
        )
        if short := [f"{share:.0%} in {_DEALT[dealing]}" for dealing, share in used.iter_rows() if share < 0.98]:
            cause = f"Not all of the loads could be used ({listed(short)}), so the arms may differ in effort."
            found.append(Note("load-unused", cause))
        if "adaptive" in scenario.dealings and scenario.judges * min(scenario.load) <= FLOOR * scenario.items:
            cause = (
                f"At a load of {min(scenario.load):,}, no review is left to aim once every item has {FLOOR}, "
                "so adaptive rounds are no better than random dealing."
            )
            found.append(Note("nothing-to-aim", cause))
    if samples["unscored"].sum():
        found.append(Note("unjudged", "Some panels left an item without a score. It was placed in the middle."))
    if len(unfinished := samples.filter(~pl.col("finished"))["method"].unique().sort()):
        cause = (
            f"On some panels {listed(unfinished)} did not converge or prove its order. Where a time limit was the "
            "cause, another run may differ."
        )
        found.append(Note("not-converged", cause))
    return found


def _assumed() -> Note:
    settings = Setting("bias"), " and ", Setting("noise"), " set them, or a past event's scores can."
    return Note("assumed", "The figures hold for judges with this bias and noise. ", *settings)


def _about_file(archive: Archive, scenario: Scenario) -> list[Note]:
    cause = "The truth includes the panel's own scores, which flatters every method and the mean most."
    if archive.held_out:
        cause = (
            f"An item's truth is its mean over judges who are not on the panel, at least "
            f"{archive.witnesses(scenario.items)} of them. That mean has noise of its own, which adds to every error."
        )
    found = [Note("truth", cause)]
    if scenario.load and not archive.is_complete:
        cause = "A judge can be dealt only what she really scored, so panels come from the busiest items and judges."
        found.append(Note("sparse-file", cause))
    return found
