"""What reva has to say, as data: a kind, the rows or names concerned, and the options that settle it."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any, Self


@dataclass(frozen=True)
class Setting:
    """An option that a message names, by its Python keyword, with the `value` to give it if there is one."""

    name: str
    value: Any = None
    of_method: bool = False


Part = str | Setting
Wording = Callable[[Setting], str]


def as_keyword(setting: Setting) -> str:
    """`judge=`, or `lower_is_better=True`."""
    return f"{setting.name}={'' if setting.value is None else repr(setting.value)}"


def as_flag(setting: Setting) -> str:
    """`--judge`, `--lower-is-better` or `--set damping=0.8`, quoted for a shell."""
    flag, value = "--" + setting.name.replace("_", "-"), setting.value
    if setting.of_method:
        return f"--set {setting.name}" + ("" if value is None else f"={shlex.quote(typed(value))}")
    if isinstance(value, bool):
        return flag if value else f"--no-{flag[2:]}"
    if isinstance(value, list | tuple) and (setting.name == "where" or any("," in str(entry) for entry in value)):
        return " ".join(f"{flag} {shlex.quote(typed(entry))}" for entry in value)
    return flag if value is None else f"{flag} {shlex.quote(typed(value))}"


def in_words(setting: Setting) -> str:
    """For a page or a form, whose readers type no flags."""
    label, value = setting.name.replace("_", " ").capitalize(), setting.value
    if value is not None and value is not True:
        label += f": {'no' if value is False else typed(value)}"
    return f'the setting "{label}"'


def typed(value: Any) -> str:
    """An option's value as a person types it."""
    if isinstance(value, Mapping):
        return ",".join(f"{name}={typed(entry)}" for name, entry in value.items())
    if isinstance(value, list | tuple):
        return ",".join(map(typed, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


_wording: ContextVar[Wording] = ContextVar("wording", default=as_keyword)


@contextmanager
def worded_by(wording: Wording) -> Iterator[None]:
    """A front end says here how its users give options. Notes made meanwhile read that way."""
    token = _wording.set(wording)
    try:
        yield
    finally:
        _wording.reset(token)


class Note(str):
    """A sentence to print, made of text and Settings. Code looks at `kind`, `rows`, `names` and `settings` instead.

    `rows` are numbered as in the user's file. A part that is itself a Note passes on all that it holds.
    """

    kind: str
    parts: tuple[Part, ...]
    rows: tuple[int, ...]
    names: tuple[str, ...]

    def __new__(cls, kind: str, *parts: Part, rows: Iterable[int] = (), names: Iterable[str] = ()) -> Self:
        inner = [part for part in parts if isinstance(part, Note)]
        flat = tuple(piece for part in parts for piece in (part.parts if isinstance(part, Note) else [part]))
        note = super().__new__(cls, _joined(flat, _wording.get()))
        note.kind, note.parts = kind or next((part.kind for part in inner), ""), flat
        note.rows = (*map(int, rows), *(row for part in inner for row in part.rows))
        note.names = (*names, *(name for part in inner for name in part.names))
        return note

    @property
    def settings(self) -> tuple[Setting, ...]:
        return tuple(part for part in self.parts if isinstance(part, Setting))

    def worded(self, wording: Wording) -> str:
        return _joined(self.parts, wording)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Note, rows=self.rows, names=self.names), (self.kind, *self.parts)


def _joined(parts: tuple[Part, ...], wording: Wording) -> str:
    text = ""
    for part in parts:
        words = wording(part) if isinstance(part, Setting) else part
        if isinstance(part, Setting) and text[-2:] in ("", ". "):  # It is the subject of a sentence.
            words = f"T{words[1:]}" if words.startswith("the ") else words.removesuffix("=")
        text += words
    return text
