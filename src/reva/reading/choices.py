"""The ways to read one file, and the error that offers them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from reva.core.errors import RevaError
from reva.core.notes import Part, Setting


@dataclass(frozen=True)
class Reading:
    """One way to read a file, which was tried and works. `options` are all the keywords for `reva.read`."""

    sentence: str
    kind: str
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def settings(self) -> list[Setting]:
        return [Setting(name, value) for name, value in self.options.items()]

    def __str__(self) -> str:
        return self.sentence


class DoubtError(RevaError):
    """Cells that could mean several things. `ways` maps each meaning, in words, to the options that say so.

    An option that is None takes back a guess.
    """

    def __init__(self, cause: Part, ways: Mapping[str, Mapping[str, Any]] | None = None) -> None:
        super().__init__(cause)
        self.ways = ways or {}


class AmbiguousError(RevaError):
    """A file that can be read in several ways. Its `note` is the cause alone, and its text lists the `readings` too.

    `call` opens the Python call that each reading's keywords complete.
    """

    def __init__(self, *parts: Part, readings: Iterable[Reading] = (), call: str = "reva.read(source") -> None:
        super().__init__(*parts)
        self.readings, self.call = tuple(readings), call

    def offer(self, command: Callable[[Reading], str]) -> str:
        """The cause, then each reading with the whole command that takes it."""
        ways = (f"  {number}. {way}\n     {command(way)}" for number, way in enumerate(self.readings, 1))
        return "\n".join([self.note, *ways])

    def __str__(self) -> str:
        return self.offer(lambda way: self.call + "".join(f", {k}={v!r}" for k, v in way.options.items()) + ")")
