"""Every option of `reva.read`, declared once. The library, the command's flags and the web form all walk `OPTIONS`.

This module stays light, since the command imports it to print its help.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from reva.core.errors import RevaError

KINDS = ("scores", "games", "lists")
LAYOUTS = {
    "reviews": "scores",
    "grid": "scores",
    "slots": "scores",
    "pairs": "games",
    "winners": "games",
    "players": "games",
    "team-rows": "games",
    "cross-table": "games",
    "places": "lists",
    "rank-grid": "lists",
    "ballots": "lists",
    "batches": "lists",
    "list-columns": "lists",
}
FILE, ROWS, SCORES, GAMES = "Reading a file", "Rows, columns and cells", "Scores and lists", "Games"
_SCORES, _GAMES, _LISTS, _JUDGED = ("scores",), ("games",), ("lists",), ("scores", "lists")
_DATED = ("games", "lists")

Type = Literal["column", "columns", "text", "texts", "choice", "number", "file", "switch", "yes-no"]


@dataclass(frozen=True)
class Option:
    """`type` says what is typed: "columns" and "texts" may be given several times, and a "yes-no" may be left open.

    `parse` turns what was typed (a list, for those that repeat) into the keyword's value. `opposite` is the flag that
    turns a "yes-no" off.
    """

    name: str
    type: Type
    group: str
    help: str
    kinds: tuple[str, ...] = KINDS
    metavar: str = "COLUMN"
    choices: tuple[str, ...] = ()
    parse: Callable[[Any], Any] | None = None
    opposite: str = ""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def repeats(self) -> bool:
        return self.type in ("columns", "texts")

    def value(self, typed: Any) -> Any:
        """The keyword's value, or None where nothing was typed."""
        if typed is None or typed in ("", [], ()) or (typed is False and self.type == "switch"):
            return None
        if self.repeats:
            typed = [typed] if isinstance(typed, str) else list(typed)
        if self.parse is not None:
            return self.parse(typed)
        return typed[0] if self.repeats and len(typed) == 1 else typed


def criteria_of(texts: list[str]) -> dict[str, str]:
    """One text is a list with commas. Of several, each is one criterion, whose name may hold a comma."""
    weights = {}
    for criterion in texts[0].split(",") if len(texts) == 1 else texts:
        name, _, weight = criterion.rpartition("=") if "=" in criterion else (criterion, "", "1")
        weights[name.strip()] = weight
    return weights


def grades_of(text: str) -> dict[str, str] | list[str]:
    """`A,B,C` from best to worst, or `A=4,B=3`."""
    pairs = [grade.rpartition("=") for grade in text.split(",")]
    if "=" not in text:
        return text.split(",")
    if not all(name and value for name, _, value in pairs):
        raise RevaError(f"Give every grade a value, as in A=4,B=3, or none, as in A,B; not {text!r}.")
    return {name: value for name, _, value in pairs}


def _codes_of(texts: list[str]) -> list[str]:
    return [code for text in texts for code in text.split(",")]


_DECLARED = (
    Option("kind", "choice", FILE, "Whether the file holds scores, games or lists.", metavar="KIND", choices=KINDS),
    Option(
        "layout",
        "choice",
        FILE,
        f"How the table is laid out: {', '.join(LAYOUTS)}.",
        metavar="NAME",
        choices=tuple(LAYOUTS),
    ),
    Option("sheet", "text", FILE, "The workbook's sheet.", metavar="NAME"),
    Option("encoding", "text", FILE, "The text's encoding, such as cp1250.", metavar="NAME"),
    Option("case_sensitive", "switch", FILE, "Keep apart names that differ by case or spaces."),
    Option("where", "texts", ROWS, "Read only some rows: round=final, or year>=2020.", metavar="CONDITION"),
    Option("keep", "columns", ROWS, "Read only these columns, and those that other options name."),
    Option("ignore", "columns", ROWS, "Read as if these columns were not there."),
    Option("missing", "texts", ROWS, "Codes that mean not scored, such as 99.", metavar="CODES", parse=_codes_of),
    Option("as_written", "switch", ROWS, "Question no value, and take no row for a total or a copy."),
    Option("judge", "columns", SCORES, "Who judged. In a grid with a row a judge, give only this."),
    Option("item", "columns", SCORES, "What was judged; several columns make one name.", _JUDGED),
    Option("score", "columns", SCORES, "The score.", _SCORES),
    Option("rank", "columns", SCORES, "An item's place in a judge's list.", _LISTS),
    Option(
        "criteria",
        "columns",
        SCORES,
        "Criteria to average, with any weights: Impact=2,Design.",
        _SCORES,
        metavar="NAMES",
        parse=criteria_of,
    ),
    Option("criterion", "column", SCORES, "Which criterion a row is, where each has its own row.", _SCORES),
    Option("cluster", "columns", SCORES, "The prompt or task, where judges see items once for each."),
    Option("weight", "column", SCORES, "How much a row counts, such as the judge's confidence."),
    Option("title", "column", SCORES, "A title to show beside each item.", _SCORES),
    Option(
        "grades",
        "text",
        SCORES,
        "Grades from best to worst (A,B,C), or with values (A=4,B=3).",
        _SCORES,
        metavar="GRADES",
        parse=grades_of,
    ),
    Option("lower_is_better", "yes-no", SCORES, "1 beats 5."),
    Option("anonymous", "yes-no", SCORES, "The scores do not say who gave them.", _SCORES),
    Option("rescale", "yes-no", SCORES, "Put judges or criteria that use other scales on one scale.", _SCORES),
    Option(
        "repeats",
        "choice",
        SCORES,
        "Which count where a judge scored an item again: last or all.",
        _SCORES,
        metavar="WHICH",
        choices=("last", "all"),
    ),
    Option("a", "columns", GAMES, "One side; several columns make one name.", _GAMES),
    Option("b", "columns", GAMES, "The other side.", _GAMES),
    Option("score_a", "column", GAMES, "The first side's points.", _GAMES),
    Option("score_b", "column", GAMES, "The other side's points.", _GAMES),
    Option("winner", "columns", GAMES, "Who won.", _GAMES),
    Option("loser", "columns", GAMES, "Who lost.", _GAMES),
    Option("result", "column", GAMES, "The result in one cell, such as 2-1.", _GAMES),
    Option("outcomes", "text", GAMES, "The codes for a win of a, of b and a draw: 1,2,0.", _GAMES, metavar="CODES"),
    Option("game", "columns", GAMES, "What a game's two rows share, where each side has a row.", _GAMES),
    Option("covariates", "columns", GAMES, "What else may sway a result: length, for length_a and length_b.", _GAMES),
    Option("whole_sides", "switch", GAMES, "Rate each side as one team, even if it is made of players.", _GAMES),
    Option("date", "column", GAMES, "When it was played.", _DATED),
    Option("neutral", "column", GAMES, "Whether neither side was at home.", _GAMES),
    Option("day_first", "yes-no", GAMES, "01/02/2024 is in February.", _DATED, opposite="month-first"),
    Option("date_format", "text", GAMES, "How dates are written, such as %y-%m-%d.", _DATED, metavar="FORMAT"),
    Option("teams", "file", GAMES, "The names for games in Massey's format.", _GAMES, metavar="FILE"),
    Option("since", "text", GAMES, "Leave out earlier games.", _GAMES, metavar="DATE"),
    Option(
        "recency",
        "choice",
        GAMES,
        "Weigh later games more: linear, log, exponential or step.",
        _GAMES,
        metavar="KIND",
        choices=("linear", "log", "exponential", "step"),
    ),
    Option("half_life", "number", GAMES, "Halve a game's weight every so many days.", _GAMES, metavar="DAYS"),
)
OPTIONS = {option.name: option for option in _DECLARED}


def from_typed(typed: Mapping[str, Any]) -> dict[str, Any]:
    """What was typed into flags or fields, as keywords of `reva.read`."""
    values = {name: OPTIONS[name].value(text) for name, text in typed.items()}
    return {name: value for name, value in values.items() if value is not None}
