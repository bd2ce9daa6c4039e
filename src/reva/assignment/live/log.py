"""Append each answer to a file as it comes, so that a run that is killed loses nothing."""

from __future__ import annotations

import json
from os import PathLike
from pathlib import Path
from typing import Any

from reva.core.errors import RevaError
from reva.core.notes import Setting
from reva.reading.exports.judging_log import Log, parse_log


class LogFile:
    """`earlier` is what the file held when it was opened."""

    def __init__(self, path: str | PathLike[str], ask: str, lower_is_better: bool) -> None:
        self._path = Path(path).expanduser().absolute()
        self._run = {"ask": ask} | ({"lower_is_better": True} if lower_is_better else {})
        try:
            with self._path.open("a+b") as file:
                file.seek(0)
                data = file.read()
                self.earlier: Log = parse_log(data, self._path.name)
                self._check(ask, lower_is_better)
                if self.earlier.torn:
                    file.truncate(data.rfind(b"\n") + 1)
                elif data and not data.endswith(b"\n"):
                    file.write(b"\n")
        except OSError as error:
            raise RevaError(f"The log {str(path)!r} cannot be written: {error.strerror}.", kind="no-file") from None
        self._set_aside, self._last = self.earlier.set_aside, dict[str, Any]()

    def append(self, judge: str, items: tuple[str, ...], **outcome: Any) -> None:
        self._write({**self._run, "judge": judge, "items": items, **outcome})

    def set_aside(self, judges: list[str]) -> None:
        """If the last answer changed who is set aside, it is written again to say so."""
        if judges != self._set_aside:
            self._write(self._last | {"set_aside": judges})
            self._set_aside = judges

    def _write(self, entry: dict[str, Any]) -> None:
        with self._path.open("ab") as file:
            file.write(f"{json.dumps(entry, ensure_ascii=False)}\n".encode())
        self._last = entry

    def _check(self, ask: str, lower_is_better: bool) -> None:
        for name, value in (("ask", ask), ("lower_is_better", lower_is_better)):
            if self.earlier.ask and (logged := getattr(self.earlier, name)) != value:
                cause = Setting(name, logged), ". Resume it that way, or give another ", Setting("log"), "."
                raise RevaError(f"{self._path.name} is the log of a run with ", *cause, kind="other-run")
