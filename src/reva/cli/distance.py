"""`reva distance`."""

from __future__ import annotations

import json
from typing import Annotated

import typer

from reva.cli import common
from reva.cli.console import say
from reva.core.notes import Note

_MEANINGS = {
    "kendall": "share of pairs in opposite order: 0 is the same, 1 is reversed",
    "tau": "correlation: 1 is the same, -1 is reversed",
    "weighted-kendall": "share of the second's gaps in rating that are reversed",
    "footrule": "places moved, summed over the items",
    "weighted-footrule": "places moved, counting more near the top",
}
_TOP_MEANINGS = {
    "tau": "agreement of the first places: higher is closer, and 1 is the same",
    "weighted-footrule": "0 is the same, 1 is no item in common",
}
Column = Annotated[str | None, typer.Option(metavar="COLUMN", help="The column, where its name does not tell.")]


def command(
    first: Annotated[str, typer.Argument(metavar="A", help="A ranking from reva, a table, or one name a line.")],
    second: Annotated[str, typer.Argument(metavar="B", help="Another; weighted-kendall takes its ratings.")],
    measures: Annotated[
        list[str] | None,
        typer.Option("--measure", "-m", metavar="NAME", help=f"{', '.join(_MEANINGS)}. Without it, all that apply."),
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="K", help="Compare only the first K places.")] = None,
    item: Column = None,
    rank: Column = None,
    score: Column = None,
    within: Annotated[str | None, typer.Option(metavar="COLUMN", help="Ranks restart in each of its groups.")] = None,
    lower_is_better: Annotated[bool, typer.Option("--lower-is-better", help="For ratings without ranks.")] = False,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The workbooks' sheet.")] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The text's encoding, such as cp1250.")] = None,
    form: common.FormatFlag = common.Format.table,
) -> None:
    """Measure how far apart two rankings are. With one measure named, print the number alone.

    Example: reva distance ours.csv theirs.csv -m weighted-footrule --top 10
    """
    from reva.reading.rankings import read_ranking
    from reva.studies.distances import distances

    columns = {"item": item, "rank": rank, "score": score, "within": within, "sheet": sheet, "encoding": encoding}
    a, b = (read_ranking(source, lower_is_better=lower_is_better, **columns) for source in (first, second))
    for ranking in (a, b):
        say(ranking.summary)
        common.say_notes(Note("", f"{ranking.label}: ", note) for note in ranking.notes)
    found = distances(a, b, measures, top=top)
    if form is common.Format.json:
        common.emit(json.dumps(found))
    elif form is common.Format.csv:
        common.emit("\n".join(["measure,value", *(f"{name},{value}" for name, value in found.items())]))
    elif measures and len(found) == 1:
        common.emit(_figure(*found.values()))
    else:
        meanings = _MEANINGS if top is None else _TOP_MEANINGS
        common.emit("\n".join(f"{name:<17}  {_figure(value):>12}  {meanings[name]}" for name, value in found.items()))


def _figure(value: float) -> str:
    return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.1f}".removesuffix(".0")
