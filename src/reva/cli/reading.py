"""The flags that say how to read a file, shared by every command that takes one."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typer

from reva.reading.typed import by_date, criteria_of, grades_of

if TYPE_CHECKING:
    from reva.core.convert import Data

FILE, SCORES, GAMES = "Reading a file", "Scores and lists", "Games"


def _flag(panel: str, text: str, *names: str, metavar: str | None = "COLUMN") -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, metavar=metavar, show_default=False)


def _switch(panel: str, text: str, name: str) -> Any:
    return _flag(panel, text, name, metavar=None)


@dataclass(frozen=True)
class Reading:
    """Flags for any file of scores."""

    sheet: Annotated[str | None, _flag(FILE, "The workbook's sheet.", metavar="NAME")] = None
    encoding: Annotated[str | None, _flag(FILE, "The text's encoding, such as cp1250.", metavar="NAME")] = None
    case_sensitive: Annotated[
        bool, _switch(FILE, "Keep apart names that differ by case or spaces.", "--case-sensitive")
    ] = False
    judge: Annotated[str | None, _flag(SCORES, "Who scored. In a grid with a row a judge, give only this.")] = None
    item: Annotated[str | None, _flag(SCORES, "What was scored. In a grid with a row an item, give only this.")] = None
    score: Annotated[str | None, _flag(SCORES, "The score.")] = None
    criteria: Annotated[
        list[str] | None,
        _flag(SCORES, "Criteria to average, with any weights: Impact=2,Design. May be repeated.", metavar="NAMES"),
    ] = None
    criterion: Annotated[str | None, _flag(SCORES, "Which criterion a row is, where each has its own row.")] = None
    weight: Annotated[str | None, _flag(SCORES, "How much a row counts, such as the judge's confidence.")] = None
    title: Annotated[str | None, _flag(SCORES, "A title to show beside each item.")] = None
    grades: Annotated[
        str | None, _flag(SCORES, "Grades from best to worst (A,B,C), or with values (A=4,B=3).", metavar="GRADES")
    ] = None
    lower_is_better: Annotated[bool, _switch(SCORES, "1 beats 5.", "--lower-is-better")] = False

    def options(self) -> dict[str, Any]:
        """The flags that were given, as keywords of `reva.read`."""
        given = {f.name: value for f in fields(self) if (value := getattr(self, f.name)) is not f.default}
        if self.criteria:
            given["criteria"] = criteria_of(self.criteria)
        if self.grades:
            given["grades"] = grades_of(self.grades)
        return given

    def read(self, source: str) -> Data:
        from reva.reading.read import read

        return read(source, **self.options())


@dataclass(frozen=True)
class AnyReading(Reading):
    """Flags for scores, games or lists."""

    kind: Annotated[str | None, _flag(FILE, "scores, games or lists, if the header does not tell.", metavar="KIND")] = (
        None
    )
    rank: Annotated[str | None, _flag(SCORES, "An item's place in a judge's list.")] = None
    a: Annotated[str | None, _flag(GAMES, "One side.", "--a")] = None
    b: Annotated[str | None, _flag(GAMES, "The other side.", "--b")] = None
    score_a: Annotated[str | None, _flag(GAMES, "The first side's points.")] = None
    score_b: Annotated[str | None, _flag(GAMES, "The other side's points.")] = None
    winner: Annotated[str | None, _flag(GAMES, "Who won.")] = None
    loser: Annotated[str | None, _flag(GAMES, "Who lost.")] = None
    result: Annotated[str | None, _flag(GAMES, "The result in one cell, such as 2-1.")] = None
    date: Annotated[str | None, _flag(GAMES, "When it was played.")] = None
    neutral: Annotated[str | None, _flag(GAMES, "Whether neither side was at home.")] = None
    day_first: Annotated[bool | None, _switch(GAMES, "How to read 01/02/2024.", "--day-first/--month-first")] = None
    teams: Annotated[str | None, _flag(GAMES, "The names for games in Massey's format.", metavar="FILE")] = None
    since: Annotated[str | None, _flag(GAMES, "Leave out earlier games.", metavar="DATE")] = None
    recency: Annotated[
        str | None, _flag(GAMES, "Weigh later games more: linear, log, exponential or step.", metavar="KIND")
    ] = None
    half_life: Annotated[float | None, _flag(GAMES, "Halve a game's weight every so many days.", metavar="DAYS")] = None

    def options(self) -> dict[str, Any]:
        return {
            name: value for name, value in super().options().items() if name not in ("since", "recency", "half_life")
        }

    def read(self, source: str) -> Data:
        return by_date(super().read(source), self.since, self.recency, self.half_life)


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's `reading` parameter with a flag for each field of its class."""
    hints = get_type_hints(command, include_extras=True)
    kind = hints["reading"]
    flag_hints = get_type_hints(kind, include_extras=True)
    keyword = inspect.Parameter.KEYWORD_ONLY
    own = [p.replace(annotation=hints[p.name], kind=keyword) for p in inspect.signature(command).parameters.values()]
    own = [parameter for parameter in own if parameter.name != "reading"]
    flags = [inspect.Parameter(f.name, keyword, default=f.default, annotation=flag_hints[f.name]) for f in fields(kind)]

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(reading=kind(**{flag.name: arguments.pop(flag.name) for flag in flags}), **arguments)

    run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *flags)}
    return run
