"""`reva rank`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import AnyReading, with_reading_flags
from reva.core.errors import RevaError

if TYPE_CHECKING:
    from reva.ranking.result import Ranking


@with_reading_flags
def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Scores, games or lists; - for standard input.")],
    reading: AnyReading,
    method: Annotated[str | None, typer.Option("--method", "-m", help="See `reva methods`.")] = None,
    top: common.TopFlag = None,
    within: Annotated[str | None, typer.Option(metavar="COLUMN", help="Rank and cut each group on its own.")] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="An item that does not compete. May be repeated.")
    ] = None,
    options: common.SetFlag = None,
    unlisted: common.UnlistedFlag = None,
    seed: common.SeedFlag = 0,
    why: Annotated[bool, typer.Option("--why", help="Also print why each item differs from its mean.")] = False,
    show_judges: Annotated[bool, typer.Option("--show-judges", help="Also print the table of judges.")] = False,
    predict: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Print A's chance to beat B instead of the table.")
    ] = None,
    at_home: Annotated[str | None, typer.Option(metavar="NAME", help="With --predict, the side at home.")] = None,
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

    common.check_outputs(outputs, [file, reading.teams])
    settings = common.settings(options)
    for name in settings.keys() & {"data", "method", "top", "within", "exclude", "unlisted", "seed"}:
        raise RevaError(f"{name} is not a method's option. See `reva rank --help` for its flag.")
    if predict and (outputs or form is not common.Format.table):
        raise RevaError("--predict prints one sentence, so it goes with neither -o nor --format.")
    if at_home is not None and not predict:
        raise RevaError("--at-home goes with --predict A B.")
    if method is not None:
        find_method(method).settings(settings)  # before a long read
    data = reading.read(file)
    say(data.summary)
    ranking = rank(
        data, method, top=top, within=within, exclude=exclude or (), unlisted=unlisted, seed=seed, **settings
    )

    def as_text() -> str:
        if predict:
            return _prediction(ranking, *predict, at_home)
        text = ranking.text(width=common.terminal_width(), why=why)
        return f"{text}\n\n{frame_text(ranking.judges)}" if show_judges else text

    common.deliver(ranking, as_text, form, outputs, plot)
    say(_verdict(ranking))


def _prediction(ranking: Ranking, a: str, b: str, home: str | None) -> str:
    from reva.core.wording import percent
    from reva.report.terminal import printable

    game = ranking.predict(a, b, home=home)
    margin = "" if game.margin is None else f"; the expected margin is {game.margin:+.1f}"
    ground = "on neutral ground" if home is None else f"with {home} at home"
    return printable(f"{game.a} has a {percent(game.chance)} chance against {game.b} {ground}{margin}.")


def _verdict(ranking: Ranking) -> str:
    verdict = f"Ranked by {ranking.info['method']}"
    if "decision" in ranking.table:
        tally = [f"{(ranking.table['decision'] == word).sum():,} {word}" for word in ("in", "borderline", "out")]
        verdict += f": {', '.join(tally)}"
    return verdict + "."
