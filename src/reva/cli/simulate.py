"""`reva simulate`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import ReadingFlags, with_reading_flags
from reva.core.errors import RevaError

if TYPE_CHECKING:
    from reva.core.convert import Data
    from reva.studies.simulation.population import Population

PANEL, JUDGES = "The panel", "Generated judges"


def _flag(panel: str, text: str, metavar: str, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel, show_default=False)


@with_reading_flags
def command(
    reading: ReadingFlags,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="Many real scores to draw from. Else judges are generated.")
    ] = None,
    experiment: Annotated[
        str,
        typer.Option(
            "--experiment", "-e", help="event, questions, sample-size, aggregation, evaluation or assignment."
        ),
    ] = "event",
    items: Annotated[int | None, _flag(PANEL, "How many entries.", "N")] = None,
    judges: Annotated[int | None, _flag(PANEL, "How many judges.", "N")] = None,
    load: Annotated[str | None, _flag(PANEL, "Entries a judge. Compare several with 10,15,20.", "N")] = None,
    reviews: Annotated[str | None, _flag(PANEL, "Reviews an item, where nothing is dealt: 1,3,10.", "N")] = None,
    top: common.TopFlag = None,
    rounds: Annotated[int | None, _flag(PANEL, "How many rounds to deal in.", "N")] = None,
    dealings: Annotated[
        list[str] | None, _flag(PANEL, "Any of random, blocks, layered and adaptive.", "NAMES", "--dealing")
    ] = None,
    methods: Annotated[
        list[str] | None, _flag(PANEL, "Methods to compare; the first is the baseline.", "NAMES", "--method", "-m")
    ] = None,
    ask: Annotated[
        list[str] | None, _flag(PANEL, "Compare kinds of question: any of score, pair, walk and order.", "KINDS")
    ] = None,
    bias: Annotated[float | None, _flag(JUDGES, "Spread of leniency, where quality's is 1. Usually 0.7.", "SD")] = None,
    noise: Annotated[float | None, _flag(JUDGES, "Spread of one score's error. Usually 1.", "SD")] = None,
    scale: Annotated[str | None, _flag(JUDGES, "The scores' range, or none. Usually 1-10.", "LOW-HIGH")] = None,
    like: Annotated[str | None, _flag(JUDGES, "Learn bias and noise from a past event's scores.", "FILE")] = None,
    truth: Annotated[
        str, typer.Option(help="In a FILE, the mean over the others, who are not on the panel, or over all judges.")
    ] = "others",
    samples: Annotated[int, typer.Option(help="How many panels to draw.")] = 100,
    workers: Annotated[int | None, typer.Option(help="How many processes; by default one a core.")] = None,
    seed: common.SeedFlag = 0,
    form: common.FormatFlag = common.Format.table,
    outputs: common.OutputFlag = None,
    plot: common.PlotFlag = None,
) -> None:
    """Say how much of the true top a panel will find, or run one of the thesis's experiments.

    Example: reva simulate --items 120 --judges 25 --load 15 --top 10
    """
    from reva.studies.simulate import simulate

    common.check_outputs(outputs, [file, like])
    population: Any = _population(reading, file, like, {"bias": bias, "noise": noise, "scale": scale})
    say(population.summary)
    result = simulate(
        population,
        experiment,
        items=items,
        judges=judges,
        load=_numbers("--load", load),
        reviews=_numbers("--reviews", reviews),
        top=top,
        rounds=rounds,
        dealings=_names(dealings),
        methods=_names(methods),
        ask=_names(ask),
        truth=truth,
        samples=samples,
        seed=seed,
        workers=workers,
    )
    common.deliver(result, result.text, form, outputs, plot)
    if outputs or form is not common.Format.table:
        say(result.summary)


def _population(reading: ReadingFlags, file: str | None, like: str | None, flags: dict[str, Any]) -> Data | Population:
    from dataclasses import replace

    from reva.studies.simulation.population import Population

    stated = {name: value for name, value in flags.items() if value is not None}
    if file is not None:
        if stated or like is not None:
            raise RevaError("--bias, --noise, --scale and --like describe generated judges, so they go with no FILE.")
        return reading.read(file)
    if like is None and reading.given:
        raise RevaError("There is no file to read, so flags such as --judge do not apply. Did you mean --judges?")
    if "scale" in stated:
        ends = re.fullmatch(r"\s*(-?\d+)\s*(?:-|to|,|\.\.)\s*(-?\d+)\s*", stated["scale"])
        if not ends and stated["scale"].lower() != "none":
            raise RevaError(f"--scale takes the lowest and highest score, as in 1-5, or none; not {flags['scale']!r}.")
        stated["scale"] = ends and (int(ends[1]), int(ends[2]))
    if like is None:
        return Population(**stated)
    past: Any = reading.read(like)
    say(past.summary)
    return replace(Population.like(past), **stated)


def _names(flags: list[str] | None) -> list[str] | None:
    return [name.strip() for flag in flags for name in flag.split(",")] if flags else None


def _numbers(flag: str, text: str | None) -> list[Any] | None:
    if text is None:
        return None
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        raise RevaError(f"{flag} takes a number, or several with commas as in 5,10,15; not {text!r}.") from None
    return [int(number) if number.is_integer() else number for number in numbers]
