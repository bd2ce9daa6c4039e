"""The `reva` command. Each subcommand is the function `command` in the module of its name."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import Annotated

import typer

import reva
from reva.cli.console import ProgressDisplay, say
from reva.core.errors import RevaError
from reva.core.notes import as_flag, worded_by
from reva.progress import listening

COMMANDS = (
    "rank",
    "decide",
    "verify",
    "feedback",
    "compare",
    "backtest",
    "distance",
    "assign",
    "simulate",
    "methods",
    "serve",
    "backup",
)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"reva {reva.__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Rank from judges' scores, games or lists, and say who should review what next.

    Example: reva rank reviews.csv --top 20
    """


def build_app(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="reva",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_overview)
    for name in names:
        app.command(name)(import_module(f"reva.cli.{name}").command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    app = build_app(tuple(name for name in COMMANDS if name in arguments[:1]) or COMMANDS)
    try:
        with listening(ProgressDisplay()), worded_by(as_flag):
            app(arguments, prog_name="reva", obj=arguments)
    except RevaError as error:
        say(f"Error: {error}")
        sys.exit(2)
    except MemoryError:
        say("Error: this input needs more memory than the machine has.")
        sys.exit(2)
