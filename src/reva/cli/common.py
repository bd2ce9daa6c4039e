"""Flags and output that the commands share. For how to read a file, see `reading.py`."""

from __future__ import annotations

import inspect
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from reva.cli.console import say
from reva.core.errors import RevaError
from reva.core.notes import Note

if TYPE_CHECKING:
    from reva.core.result import Result


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


FormatFlag = Annotated[Format, typer.Option("--format", help="How to print the result.")]
OutputFlag = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write a file instead: .csv, .json, .parquet, .xlsx, an .html report, or a .png, .svg or .pdf plot. "
        "May be repeated.",
    ),
]
HideJudgesFlag = Annotated[bool, typer.Option("--hide-judges", help="Name no judge in reports and tables.")]
MethodFlag = Annotated[str | None, typer.Option("--method", "-m", help="See `reva methods`.")]
HistoryFlag = Annotated[
    str | None, typer.Option(metavar="FILE", help="Earlier scores by the same judges, read with the same flags.")
]
PlotFlag = Annotated[str | None, typer.Option("--plot", metavar="KIND", help="Which plot a picture file shows.")]
TopFlag = Annotated[int | None, typer.Option("--top", metavar="K", help="How many can win.")]
SeedFlag = Annotated[int, typer.Option("--seed", help="Decides whatever is left to chance.")]
SetFlag = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="A method's option; see `reva methods NAME`. May be repeated."),
]
UnlistedFlag = Annotated[
    str | None, typer.Option("--unlisted", help="What a partial list leaves out is unseen, or last.")
]


def settings(pairs: list[str] | None, function: Callable[..., Any]) -> dict[str, Any]:
    """`--set` flags as keywords that `function` passes on to a method, which checks the values."""
    found = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise RevaError(f"--set takes OPTION=VALUE, as in --set damping=0.85, not {pair!r}.")
        found[name.strip().replace("-", "_")] = value
    if misplaced := found.keys() & inspect.signature(function).parameters.keys() - {"options"}:
        raise RevaError(f"{min(misplaced)} is not a method's option. See --help for its flag.")
    return found


def check_outputs(
    outputs: Iterable[Path] | None, inputs: Iterable[str | Path | None], known: tuple[str, ...] = ()
) -> None:
    """Refuse, before any work, an output that cannot be written or that would replace an input."""
    from reva.report.output import SUFFIXES
    from reva.report.write import checked_suffix

    sources = [Path(source) for source in inputs if source is not None and Path(source).exists()]
    for output in outputs or ():
        checked_suffix(output, known or SUFFIXES)
        if not output.parent.is_dir():
            raise RevaError(f"Cannot write {output}: there is no folder {output.parent}.")
        if output.exists() and any(output.samefile(source) for source in sources):
            raise RevaError(f"{output} is an input, and writing to it would destroy it. Choose another name.")


def terminal_width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def emit(text: str) -> None:
    """Print to standard output in UTF-8, whatever the locale."""
    try:
        sys.stdout.flush()
        sys.stdout.buffer.write((text if text.endswith("\n") else text + "\n").encode())
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise  # as after `| head`; typer ends quietly
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again as it exits
        raise RevaError(f"Cannot write to standard output: {error.strerror}.", kind="cannot-write") from None


def say_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        say(f"Note: {note}")


def deliver(
    result: Result, as_text: Callable[[], str], form: Format, outputs: list[Path] | None, plot: str | None = None
) -> None:
    """Print the result or write its files; then the notes, where they will not have scrolled away."""
    from reva.progress import task
    from reva.report.output import PLOT_SUFFIXES, result_json, write_result
    from reva.report.write import csv_text

    if plot is not None and not any(output.suffix.lower() in PLOT_SUFFIXES for output in outputs or ()):
        raise RevaError("--plot needs a picture to write, as in -o plot.png.")
    for output in outputs or ():
        with task(f"Writing {output.name}"):
            write_result(result, output, plot)
        say(f"Wrote {output}.")
    if form is Format.csv:
        emit(csv_text(result.table))
    elif form is Format.json:
        emit(result_json(result))
    elif not outputs:
        emit(as_text())
    say_notes(result.notes)
