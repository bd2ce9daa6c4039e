"""`reva assign`."""

from __future__ import annotations

import json
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import Reading, with_reading_flags
from reva.core.errors import RevaError
from reva.core.wording import counted

if TYPE_CHECKING:
    import polars as pl

    from reva.assignment import Plan


class Layout(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    hotcrp = "hotcrp"


def _file(text: str, *names: str) -> Any:
    return typer.Option(*names, metavar="FILE", help=text, show_default=False)


def _count(text: str) -> Any:
    return typer.Option(metavar="N", help=text)


@with_reading_flags
def command(
    reading: Reading,
    entries: Annotated[
        str | None,
        typer.Argument(metavar="ENTRIES", help="The entries, with any tracks. Else those in the other files."),
    ] = None,
    judges: Annotated[
        str | None, typer.Argument(metavar="JUDGES", help="The judges, with any loads, tracks and emails. Likewise.")
    ] = None,
    scores: Annotated[str | None, _file("The scores so far. The flags for reading apply to this file.")] = None,
    top: common.TopFlag = None,
    load: Annotated[int | None, _count("The load in this round of each judge whose own is not listed.")] = None,
    reviews: Annotated[int | None, _count("Bring every entry to so many reviews, and deal no more.")] = None,
    min_reviews: Annotated[int, _count("What every entry gets before any review is aimed.")] = 2,
    strategy: Annotated[str, typer.Option(metavar="NAME", help="adaptive, layered or random.")] = "adaptive",
    conflicts: Annotated[str | None, _file("Pairs of judge and entry that must not be dealt.")] = None,
    pending: Annotated[str | None, _file("Reviews dealt but not yet in, such as the last plan.")] = None,
    bids: Annotated[str | None, _file("Judge, entry and yes, maybe, no, conflict or a number.")] = None,
    affinities: Annotated[str | None, _file("Judge, entry and how well they match.")] = None,
    per_track: Annotated[bool, typer.Option("--per-track", help="Aim at each track's own cut.")] = False,
    ignore_unknown: Annotated[
        bool, typer.Option("--ignore-unknown", help="Pass over conflicts that name nobody known.")
    ] = False,
    seed: common.SeedFlag = 0,
    layout: Annotated[
        Layout, typer.Option("--format", help="hotcrp is its bulk assignment, also with -o.")
    ] = Layout.table,
    outputs: Annotated[list[Path] | None, _file("Write a .csv or .xlsx file instead.", "--output", "-o")] = None,
) -> None:
    """Say who should review what in the next round.

    Example: reva assign entries.csv judges.csv --scores reviews.csv --top 10 --load 4 -o round2.csv
    """
    from reva.assignment import assign
    from reva.core.scores import Scores
    from reva.reading.formats.tables import read_table
    from reva.reading.rosters import lists as rosters
    from reva.reading.rosters import pairs as pair_lists
    from reva.report.write import TABLE_SUFFIXES

    known = (".csv",) if layout is Layout.hotcrp else TABLE_SUFFIXES
    common.check_outputs(outputs, [entries, judges, scores, conflicts, pending, bids, affinities], known)
    so_far = None if scores is None else reading.read(scores)
    if not isinstance(so_far, Scores | None):
        raise RevaError(f"{scores} does not hold judges' scores.")
    if so_far is None and (unused := reading.options().keys() - {"case_sensitive", "lower_is_better"}):
        raise RevaError(f"--{min(unused).replace('_', '-')} says how to read --scores, which was not given.")
    if so_far is not None:
        say(so_far.summary)
        common.say_notes(so_far.notes)
    wishes = {name: read_table(path) for name, path in (("bids", bids), ("affinities", affinities)) if path}

    barred: list[tuple[str, str]] = []
    if conflicts is not None:
        pairs, notes = pair_lists.read_conflicts(conflicts)
        common.say_notes(notes)
        barred += pairs.rows()

    def roster(path: str | None, role: str, read: Callable[..., tuple[pl.DataFrame, list[str]]]) -> pl.DataFrame:
        source: Any = path
        if path is None:
            readers = {"bids": pair_lists.read_bids, "affinities": pair_lists.read_affinities}
            frames = [readers[name](table)[0] for name, table in wishes.items()]
            source = {role: _names_in([*frames, *([] if so_far is None else [so_far.table])], role, reading)}
        frame, notes = read(source, case_sensitive=reading.case_sensitive, conflicts=barred)
        common.say_notes(notes)
        return frame

    items, panel = roster(entries, "item", rosters.read_entries), roster(judges, "judge", rosters.read_judges)
    loads = {judge: load if own is None else own for judge, own in panel.select("judge", "load").iter_rows()}
    has_loads = any(limit is not None for limit in loads.values())
    plan = assign(
        items["item"],
        loads if has_loads else panel["judge"],
        scores=so_far,
        top=top,
        reviews=reviews,
        min_reviews=min_reviews,
        strategy=strategy,
        conflicts=barred,
        pending=pending,
        tracks=dict(items.select("item", "tracks").iter_rows()),
        judge_tracks=dict(panel.select("judge", "tracks").iter_rows()),
        per_track=per_track,
        emails=dict(panel.select("judge", "email").iter_rows()),
        ignore_unknown=ignore_unknown,
        case_sensitive=reading.case_sensitive,
        seed=seed,
        bids=wishes.get("bids"),
        affinities=wishes.get("affinities"),
    )
    _deliver(plan, plan.hotcrp() if layout is Layout.hotcrp else _with_details(plan.table, items), layout, outputs)


def _names_in(frames: list[pl.DataFrame], role: str, reading: Reading) -> pl.Series:
    from reva.core.names import encode

    if not frames:
        raise RevaError("Give the entries and the judges, as in: reva assign entries.csv judges.csv --reviews 3")
    return encode(*(frame[role].cast(str) for frame in frames), case_sensitive=reading.case_sensitive).names


def _with_details(table: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """Judges need the title and the table, where the entries have them."""
    useful = {"title": (items["title"] != items["item"]).any(), "table": items["table"].is_not_null().any()}
    details = [name for name, is_useful in useful.items() if is_useful]
    joined = table.join(items.select("item", *details), on="item", how="left", maintain_order="left")
    return joined.select("judge", "item", *details, "reason")


def _deliver(plan: Plan, table: pl.DataFrame, layout: Layout, outputs: list[Path] | None) -> None:
    from reva.report.terminal import frame_text
    from reva.report.write import csv_text, write_table

    for output in outputs or ():
        write_table(table, output)
        say(f"Wrote {output}.")
    if layout is Layout.json:
        common.emit(json.dumps({"table": table.to_dicts(), "notes": plan.notes, "info": plan.info}, ensure_ascii=False))
    elif layout is Layout.csv or not outputs:
        common.emit(frame_text(table) if layout is Layout.table else csv_text(table))
    common.say_notes(plan.notes)
    judges, items = (plan.table[column].n_unique() for column in ("judge", "item"))
    met = f", with a total preference of {plan.info['preference']:,.6g}" if "preference" in plan.info else ""
    say(f"Dealt {counted(len(plan), 'review')} of {counted(items, 'item')} to {counted(judges, 'judge')}{met}.")
