"""`reva assign`."""

from __future__ import annotations

import json
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import ReadingFlags, with_reading_flags
from reva.core.wording import counted

if TYPE_CHECKING:
    import polars as pl

    from reva.assignment import Plan
    from reva.core.convert import Data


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
    reading: ReadingFlags,
    entries: Annotated[
        str | None,
        typer.Argument(metavar="ENTRIES", help="The entries, with any tracks. Else those in the other files."),
    ] = None,
    judges: Annotated[
        str | None, typer.Argument(metavar="JUDGES", help="The judges, with any loads, tracks and emails. Likewise.")
    ] = None,
    ask: Annotated[str, typer.Option(metavar="KIND", help="What judges are asked: score, pair or order.")] = "score",
    size: Annotated[int | None, _count("How many entries there are to put in order. Usually 4.")] = None,
    scores: Annotated[
        str | None,
        _file(
            "The scores, votes or orders so far. The flags for reading apply to this file.",
            "--scores",
            "--answers",
            "--games",
        ),
    ] = None,
    top: common.TopFlag = None,
    load: Annotated[int | None, _count("The load in this round of each judge whose own is not listed.")] = None,
    min_load: Annotated[int | None, _count("The least that each judge should get, with --reviews.")] = None,
    total_loads: Annotated[
        bool, typer.Option("--total-loads", help="Loads are totals over all rounds, counting what is in or pending.")
    ] = False,
    reviews: Annotated[int | None, _count("Bring every entry to so many reviews, and deal no more.")] = None,
    min_reviews: Annotated[int, _count("What every entry gets before any review is aimed.")] = 2,
    strategy: Annotated[str, typer.Option(metavar="NAME", help="adaptive, layered or random.")] = "adaptive",
    conflicts: Annotated[str | None, _file("Pairs of judge and entry that must not be dealt.")] = None,
    pending: Annotated[str | None, _file("Reviews dealt but not yet in, such as the last plan.")] = None,
    bids: Annotated[str | None, _file("Judge, entry and yes, maybe, no, conflict or a number.")] = None,
    affinities: Annotated[str | None, _file("Judge, entry and how well they match.")] = None,
    per_track: Annotated[bool, typer.Option("--per-track", help="Aim at each track's own cut.")] = False,
    allow_own_work: Annotated[
        bool, typer.Option("--allow-own-work", help="Deal entries that name the judge too. Conflicts still hold.")
    ] = False,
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
    from reva.cli.round_files import read_round, read_so_far
    from reva.report.write import TABLE_SUFFIXES

    known = (".csv",) if layout is Layout.hotcrp else TABLE_SUFFIXES
    common.check_outputs(outputs, [entries, judges, scores, conflicts, pending, bids, affinities], known)
    so_far = read_so_far(scores, reading)
    files = read_round(
        reading, entries, judges, so_far, load, conflicts, pending if ask == "score" else None, bids, affinities
    )
    keywords: dict[str, Any] = {"pending": pending, _keyword(so_far): so_far} | files.keywords
    plan = assign(
        **keywords | {"judges": _at_least(keywords["judges"], min_load)},
        ask=ask,
        size=size,
        total_loads=total_loads,
        top=top,
        reviews=reviews,
        min_reviews=min_reviews,
        strategy=strategy,
        per_track=per_track,
        allow_own_work=allow_own_work,
        ignore_unknown=ignore_unknown,
        seed=seed,
    )
    table = plan.hotcrp() if layout is Layout.hotcrp else _with_details(plan.table, files.entries)
    _deliver(plan, table, layout, outputs)


def _keyword(so_far: Data | None) -> str:
    from reva.core.games import Games
    from reva.core.lists import Lists

    return "games" if isinstance(so_far, Games) else "lists" if isinstance(so_far, Lists) else "scores"


def _at_least(judges: Any, least: int | None) -> Any:
    """A judge whose own load is lower keeps it."""
    if least is None:
        return judges
    loads = judges if isinstance(judges, dict) else dict.fromkeys(judges)
    return {judge: (least if most is None else min(least, most), most) for judge, most in loads.items()}


def _with_details(table: pl.DataFrame, items: pl.DataFrame) -> pl.DataFrame:
    """Judges need the title and the table, where the entries have them, and in a comparison a blank for the answer."""
    import polars as pl

    useful = {"title": (items["title"] != items["item"]).any(), "table": items["table"].is_not_null().any()}
    sides = {"a": "_a", "b": "_b"} if "a" in table else {"item": ""}
    details = {
        name + suffix: pl.col(side).replace_strict(items["item"], items[name], default=None)
        for side, suffix in sides.items()
        for name, is_useful in useful.items()
        if is_useful
    }
    blank = ["winner"] if "a" in table else ["rank"] if "task" in table else []
    added = details | dict.fromkeys(blank, pl.lit(None, pl.String))
    return table.select(pl.exclude("reason"), *(column.alias(name) for name, column in added.items()), "reason")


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
    judges = plan.table["judge"].n_unique()
    items = len({name for column in ("item", "a", "b") if column in plan.table for name in plan.table[column]})
    met = f", with a total preference of {plan.info['preference']:,.6g}" if "preference" in plan.info else ""
    tasks = counted(len(plan), plan.info.get("ask", "review"))
    say(f"Dealt {tasks} of {counted(items, 'item')} to {counted(judges, 'judge')}{met}.")
