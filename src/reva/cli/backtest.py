"""`reva backtest`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from reva.cli import common
from reva.cli.compare import MethodsFlag, named_methods
from reva.cli.console import say
from reva.cli.reading import AnyReadingFlags, with_reading_flags


@with_reading_flags
def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Dated games or races; - for standard input.")],
    reading: AnyReadingFlags,
    methods: MethodsFlag = None,
    options: common.SetFlag = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="Someone else's forecasts: the first side's chance, or `WIN:DRAW:LOSS` columns of chances or odds.",
        ),
    ] = None,
    refits: Annotated[
        int | None, typer.Option(metavar="N", help="How often a method that cannot move day by day is fitted afresh.")
    ] = None,
    forecasts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write each method's forecast of each game to this table.")
    ] = None,
    seed: common.SeedFlag = 0,
    form: common.FormatFlag = common.Format.table,
    outputs: common.OutputFlag = None,
    plot: common.PlotFlag = None,
) -> None:
    """Test forecasts on past games, each day foreseen from the days before.

    Here `--since` is where the test starts; earlier games are learned from. By default the last third is tested.

    Example: reva backtest games.csv -m dynamic,elo --since 2024-01-01
    """
    from reva.report.write import TABLE_SUFFIXES, write_table
    from reva.studies.backtest import backtest

    common.check_outputs(outputs, [file, reading.teams])
    common.check_outputs([forecasts] if forecasts else [], [file, reading.teams], TABLE_SUFFIXES)
    settings = common.settings(options, backtest)
    since = reading.given.pop("since", None)
    data = reading.read(file)
    say(data.summary)
    tested = backtest(
        data, named_methods(methods), since=since, against=against or (), refits=refits, seed=seed, **settings
    )
    if forecasts:
        write_table(tested.forecasts, forecasts)
        say(f"Wrote {forecasts}.")
    common.deliver(tested, tested.text, form, outputs, plot)
