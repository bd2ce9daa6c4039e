"""`reva rank`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import AnyReadingFlags, with_reading_flags
from reva.core.errors import RevaError

if TYPE_CHECKING:
    from reva.ranking.result import Ranking


@with_reading_flags
def command(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Scores, games or lists, read as one; - for standard input.")
    ],
    reading: AnyReadingFlags,
    method: common.MethodFlag = None,
    top: common.TopFlag = None,
    within: Annotated[str | None, typer.Option(metavar="COLUMN", help="Rank and cut each group on its own.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An item that does not compete. May be repeated.")
    ] = None,
    history: common.HistoryFlag = None,
    options: common.SetFlag = None,
    unlisted: common.UnlistedFlag = None,
    seed: common.SeedFlag = 0,
    reliability: Annotated[
        bool, typer.Option("--reliability", help="Also give the separation and split-half reliability.")
    ] = False,
    why: Annotated[bool, typer.Option("--why", help="Also print why each item differs from its mean.")] = False,
    show_judges: Annotated[bool, typer.Option("--show-judges", help="Also print the table of judges.")] = False,
    hide_judges: common.HideJudgesFlag = False,
    predict: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Print A's chance to beat B instead of the table.")
    ] = None,
    at_home: Annotated[str | None, typer.Option(metavar="NAME", help="With --predict, the side at home.")] = None,
    fixtures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Forecast the games in this file instead of the table.")
    ] = None,
    over_time: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write every rating's history to this table.")
    ] = None,
    form: common.FormatFlag = common.Format.table,
    outputs: common.OutputFlag = None,
    plot: common.PlotFlag = None,
) -> None:
    """Rank the items in a file of scores, games or lists.

    Example: reva rank reviews.csv --top 20 -o report.html
    """
    from reva.ranking.rank import rank
    from reva.ranking.registry import find_method
    from reva.report.terminal import frame_text
    from reva.report.write import TABLE_SUFFIXES, write_table

    common.check_outputs(outputs, [*files, reading.teams, fixtures, history])
    common.check_outputs([over_time] if over_time else [], [*files, reading.teams, fixtures, history], TABLE_SUFFIXES)
    settings = common.settings(options, rank)
    if predict and fixtures:
        raise RevaError("Give --predict for one game or --fixtures for several, not both.")
    if at_home is not None and not predict:
        raise RevaError("--at-home goes with --predict A B.")
    if method is not None:
        find_method(method).settings(settings)  # before a long read
    data = reading.read(files[0] if len(files) == 1 else files)
    say(data.summary)
    past = None if history is None else reading.read(history)
    ranking = rank(
        data,
        method,
        top=top,
        within=within,
        exclude=exclude or (),
        history=past,
        unlisted=unlisted,
        seed=seed,
        reliability=reliability,
        **settings,
    )
    if hide_judges:
        from reva.decision.privacy import anonymous_ranking

        ranking = anonymous_ranking(ranking)

    def as_text() -> str:
        text = ranking.text(width=common.terminal_width(), why=why)
        return f"{text}\n\n{frame_text(ranking.judges)}" if show_judges else text

    if over_time:
        write_table(ranking.history, over_time)
        say(f"Wrote {over_time}.")
    if predict or fixtures:
        forecasts = ranking.forecasts(*predict, home=at_home) if predict else ranking.forecasts(fixtures)
        common.deliver(forecasts, forecasts.text, form, outputs, plot)
    else:
        common.deliver(ranking, as_text, form, outputs, plot)
    say(_verdict(ranking))


def _verdict(ranking: Ranking) -> str:
    verdict = f"Ranked by {ranking.info['method']}"
    if "decision" in ranking.table:
        tally = [f"{(ranking.table['decision'] == word).sum():,} {word}" for word in ("in", "borderline", "out")]
        verdict += f": {', '.join(tally)}"
    return verdict + "."
