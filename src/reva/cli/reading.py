"""The flags that say how to read a file, shared by every command that takes one."""

from __future__ import annotations

import inspect
import shlex
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, get_type_hints

import typer

from reva.cli.console import say
from reva.core.errors import RevaError
from reva.core.notes import as_flag
from reva.reading import choices
from reva.reading.options import KINDS, OPTIONS, Option, from_typed

if TYPE_CHECKING:
    from reva.core.convert import Data

_TYPES: dict[str, Any] = {"switch": bool, "yes-no": bool | None, "number": float | None}


@dataclass(frozen=True)
class ReadingFlags:
    """The flags for a file of scores, as keywords of `reva.read`. `arguments` are the whole command line."""

    kinds: ClassVar[tuple[str, ...]] = ("scores",)
    given: dict[str, Any] = field(default_factory=dict)
    arguments: Sequence[str] = ()

    @property
    def case_sensitive(self) -> bool:
        return "case_sensitive" in self.given

    @property
    def teams(self) -> str | None:
        return self.given.get("teams")

    def read(self, source: str | Sequence[str]) -> Data:
        """Where the file can be read in several ways, ask at a terminal, and elsewhere give each command."""
        from reva.reading.read import read

        try:
            return read(source, **(self.given | {"kind": self.kinds[0]} if len(self.kinds) == 1 else self.given))
        except choices.AmbiguousError as error:
            offer, ways = error.offer(self._command), error.readings
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise RevaError(offer, kind="ambiguous")
        say(offer)
        answer = typer.prompt("Which is it? Type its number, or Enter to stop", "", show_default=False, err=True)
        for number, way in enumerate(ways, 1):
            if answer.strip() == str(number):
                return read(source, **way.options)
        raise RevaError("No reading was chosen.", kind="ambiguous")

    def _command(self, way: choices.Reading) -> str:
        said = {*self.given, *(["kind"] if len(self.kinds) == 1 else [])}
        flags = [as_flag(s) for s in way.settings if s.name not in said or self._extends(s.name, s.value)]
        return " ".join(["reva", shlex.join(self.arguments), *flags])

    def _extends(self, name: str, value: Any) -> bool:
        return name in self.given and OPTIONS[name].repeats and value != self.given[name]


class AnyReadingFlags(ReadingFlags):
    """The flags for scores, games or lists."""

    kinds = KINDS


def _parameter(option: Option) -> inspect.Parameter:
    flag = "--" + option.name.replace("_", "-")
    names = [f"{flag}/--no-{flag[2:]}" if option.type == "yes-no" else flag]
    names += [f" /--{option.opposite}"] if option.opposite else []
    declared = typer.Option(
        *names,
        help=option.help,
        rich_help_panel=option.group,
        metavar=None if option.type in ("switch", "yes-no") else option.metavar,
        show_default=False,
    )
    type_ = _TYPES.get(option.type, list[str] | None if option.repeats else str | None)
    default = False if option.type == "switch" else None
    keyword = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(f"read_{option.name}", keyword, default=default, annotation=Annotated[type_, declared])


def with_reading_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Replace the command's `reading` parameter with a flag for each option that applies to its kinds of data."""
    hints = get_type_hints(command, include_extras=True)
    flags_class, keyword = hints["reading"], inspect.Parameter.KEYWORD_ONLY
    kinds = set(flags_class.kinds)
    options = [o for o in OPTIONS.values() if kinds.intersection(o.kinds) and (len(kinds) > 1 or o.name != "kind")]
    own = [p.replace(annotation=hints[p.name], kind=keyword) for p in inspect.signature(command).parameters.values()]
    parameters = [inspect.Parameter("read_context", keyword, annotation=typer.Context)]
    parameters += [parameter for parameter in own if parameter.name != "reading"] + list(map(_parameter, options))

    @wraps(command)
    def run(read_context: typer.Context, **arguments: Any) -> None:
        given = from_typed({option.name: arguments.pop(f"read_{option.name}") for option in options})
        command(reading=flags_class(given, read_context.obj or ()), **arguments)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
