"""`reva feedback`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from reva.cli import common
from reva.cli.console import say


def command(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A .reva file that `reva decide` wrote.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FOLDER", help="Where the pages go. A .csv or .xlsx name gets only the sheet."
        ),
    ] = Path("feedback"),
    comments: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN",
            help="A column of comments to pass on. By default, those whose header says that they are for entrants. "
            "May be repeated.",
        ),
    ] = None,
    no_comments: Annotated[bool, typer.Option("--no-comments", help="Pass on no comments at all.")] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The name of the call, to head each page.")] = None,
) -> None:
    """Write a page for each entrant, and a sheet for mail merge. They name no judge and no other entrant.

    Example: reva feedback call.reva --title "Seed Fund 2027" -o letters
    """
    from reva.core.wording import counted
    from reva.decision.verify import verify
    from reva.report.write import TABLE_SUFFIXES, write_table

    feedback = verify(record, refit=False).feedback([] if no_comments else comments or None, title=title)
    if output.suffix.lower() in TABLE_SUFFIXES:
        common.check_outputs([output], [record])
        write_table(feedback.sheet().drop("page"), output)
        say(f"Wrote {output}.")
    else:
        feedback.write(output)
        say(f"Wrote {counted(len(feedback.letters), 'page')}, mail-merge.csv and mail-merge.xlsx to {output}.")
    common.say_notes(feedback.notes)
