"""`reva decide`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typer

from reva.cli import common
from reva.cli.console import say
from reva.cli.reading import AnyReadingFlags, with_reading_flags
from reva.core.errors import RevaError
from reva.decision.options import OPTIONS, Rules

if TYPE_CHECKING:
    from reva.decision.result import Decision

_TYPES: dict[str, Any] = {"switch": bool, "list": list[str] | None}
_SINGULAR = {"quotas": "--quota", "anchors": "--anchor"}

OutputFlag = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write a file: the .reva record, an .html report, a .csv, .xlsx or .json table, or a .png plot. "
        "May be repeated.",
    ),
]


def _with_rule_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's `**typed` with a flag for each rule."""
    hints = get_type_hints(command, include_extras=True)
    *own, _ = (p.replace(annotation=hints[p.name]) for p in inspect.signature(command).parameters.values())
    for name, rule in OPTIONS.items():
        is_switch, flag = rule.kind == "switch", "--" + name.replace("_", "-")
        example = "" if is_switch else f" For example: `{rule.example.replace(', or ', '`, or `')}`."
        declared = typer.Option(
            *([_SINGULAR[name], flag] if name in _SINGULAR else [flag]),
            help=rule.help + example + (" May be repeated." if rule.kind == "list" else ""),
            metavar=None if is_switch else {"list": "TEXT", "choice": "KIND"}.get(rule.kind, rule.kind.upper()),
            rich_help_panel="Rules",
            show_default=False,
        )
        annotation = Annotated[_TYPES.get(rule.kind, str | None), declared]  # type: ignore[valid-type]
        default = False if is_switch else None
        own.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation))
    command.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in own}
    return command


@with_reading_flags
@_with_rule_flags
def command(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE", help="Scores, comparisons or lists; or a .reva record that awaits its draw."),
    ],
    reading: AnyReadingFlags,
    entries: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A list of the entries, with their costs, groups or addresses.")
    ] = None,
    method: common.MethodFlag = None,
    history: common.HistoryFlag = None,
    options: common.SetFlag = None,
    unlisted: common.UnlistedFlag = None,
    apart: Annotated[
        bool, typer.Option("--fit-apart", help="With --within, also rate each track from its own reviews alone.")
    ] = False,
    hide_judges: common.HideJudgesFlag = False,
    form: common.FormatFlag = common.Format.table,
    outputs: OutputFlag = None,
    **typed: Any,
) -> None:
    """Choose the winners within a number of places, a budget and quotas, with a lottery if you wish; or give grades.

    Example: reva decide reviews.csv --budget 2m --cost amount --lottery equal -o call.reva -o meeting.html
    """
    from reva.decision.decide import decide
    from reva.decision.verify import verify
    from reva.ranking.rank import rank
    from reva.report.output import RECORD_SUFFIX, SUFFIXES

    common.check_outputs(outputs, [*files, entries, history, reading.teams], (*SUFFIXES, RECORD_SUFFIX))
    rules, settings = Rules.of(typed), common.settings(options, rank)
    if Path(files[0]).suffix.lower() == RECORD_SUFFIX:
        others = files[1:], entries, history, method, settings, apart, reading.given
        if rules.given().keys() != {"seed"} or any(others):
            raise RevaError("A record's rules are fixed. Give only --seed to make its draw, or use `reva verify`.")
        deliver(verify(files[0], refit=False).draw(str(rules.seed)), hide_judges, form, outputs)
        return
    if apart and not rules.within:
        raise RevaError("--fit-apart goes with --within COLUMN.")
    data = reading.read(files)
    say(data.summary)
    past = None if history is None else reading.read(history)
    ranking = rank(data, method, within=rules.within if apart else None, history=past, unlisted=unlisted, **settings)
    paths = [Path(path) for path in (*files, entries) if path and Path(path).is_file()]
    sources = {f"{number}-{path.name}": path.read_bytes() for number, path in enumerate(paths, 1)}
    decision = decide(ranking, entries=entries, **rules.given())
    deliver(decision.with_sources(sources, reading.given), hide_judges, form, outputs)


def deliver(decision: Decision, hide_judges: bool, form: common.Format, outputs: list[Path] | None) -> None:
    from reva.report.output import RECORD_SUFFIX
    from reva.report.text.decision import draws, headline

    shown = decision.without_judges() if hide_judges else decision
    common.deliver(shown, lambda: shown.text(width=common.terminal_width()), form, outputs)
    if outputs or form is not common.Format.table:
        say(" ".join([headline(decision), *draws(decision)]))
    if any(output.suffix.lower() == RECORD_SUFFIX for output in outputs or ()):
        say(f"Fingerprint for the minutes: {decision.fingerprint}")
