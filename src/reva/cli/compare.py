"""`reva compare`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import AnyReadingFlags, with_reading_flags
from reva.core.errors import RevaError

_RANKING_FLAGS = {"item", "rank", "score", "lower_is_better", "sheet", "encoding"}
MethodsFlag = Annotated[
    list[str] | None,
    typer.Option(
        "--method",
        "-m",
        metavar="METHOD",
        help="Names with commas, or one name with options: `markov:votes=losses`. May be repeated.",
    ),
]


def named_methods(flags: list[str] | None) -> list[str] | None:
    return [name for flag in flags or () for name in ([flag] if ":" in flag else flag.split(","))] or None


@with_reading_flags
def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="One file of scores, games or lists; or several rankings.")
    ],
    reading: AnyReadingFlags,
    methods: MethodsFlag = None,
    options: common.SetFlag = None,
    test_from: Annotated[
        str | None, typer.Option(metavar="DATE", help="Rank by the earlier games, and backtest from this date on.")
    ] = None,
    top: Annotated[int | None, typer.Option(metavar="K", help="Also compare the first K places alone.")] = None,
    within: Annotated[str | None, typer.Option(metavar="COLUMN", help="Compare within each group.")] = None,
    aggregate: Annotated[str | None, typer.Option(metavar="METHOD", help="What merges the rankings.")] = None,
    unlisted: common.UnlistedFlag = None,
    seed: common.SeedFlag = 0,
    form: common.FormatFlag = common.Format.table,
    outputs: common.OutputFlag = None,
    plot: common.PlotFlag = None,
) -> None:
    """Put several methods, or several finished rankings, side by side.

    Example: reva compare games.csv -m spread,massey,elo --test-from 2024-03-01
    """
    from reva.studies.compare import compare

    common.check_outputs(outputs, [*files, reading.teams])
    settings = common.settings(options, compare)
    named = named_methods(methods)
    data: Any
    if len(files) == 1:
        data = reading.read(files[0])
        say(data.summary)
    elif named or settings or test_from:
        raise RevaError("Several files are compared as finished rankings. For -m, --set or --test-from, give one file.")
    else:
        data, within = _rankings(files, reading, within), None
    comparison = compare(
        data,
        named,
        top=top,
        within=within,
        test_from=test_from,
        aggregate=aggregate,
        unlisted=unlisted,
        seed=seed,
        **settings,
    )
    common.deliver(comparison, comparison.text, form, outputs, plot)


def _rankings(files: list[str], reading: AnyReadingFlags, within: str | None) -> dict[str, Any]:
    """Each under its file's name, with as much of the path as it takes to tell them apart."""
    from reva.reading.frames import distinct
    from reva.reading.rankings import read_ranking

    given = reading.given
    if misplaced := given.keys() - _RANKING_FLAGS:
        flag = min(misplaced).replace("_", "-")
        raise RevaError(f"--{flag} does not apply to finished rankings. Give one file of data.")
    choices = [Path(file).stem for file in files], [Path(file).name for file in files]
    labels = next((names for names in choices if len(set(names)) == len(files)), files)
    rankings = [read_ranking(file, within=within, **given) for file in files]
    for ranking in rankings:
        say(ranking.summary)
    return dict(zip(distinct(labels), rankings, strict=True))
