"""Standard error: notes, and progress for work that takes a while."""

from __future__ import annotations

import re
import shutil
import sys
import textwrap
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from reva.progress import Advance

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE = 1.0  # seconds before progress is shown


def say(message: str) -> None:
    """Print to standard error, wrapped for a terminal. Control characters from a file stay harmless."""
    message = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", message)
    if sys.stderr.isatty():
        width = min(shutil.get_terminal_size().columns, 120)
        lines = (
            textwrap.fill(line, width, subsequent_indent="  ", break_on_hyphens=False) for line in message.split("\n")
        )
        message = "\n".join(lines)
    print(message, file=sys.stderr)


@dataclass(eq=False)
class _Task:
    label: str
    total: float | None
    done: float = 0
    bar: TaskID | None = None


class ProgressDisplay:
    """Bars on a terminal, and one line a task elsewhere, once work has lasted long enough to be noticed."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._open: list[_Task] = []
        self._said: set[str] = set()
        self._timer: threading.Timer | None = None
        self._is_due = False
        self._bars: Progress | None = None

    @contextmanager
    def __call__(self, label: str, total: float | None) -> Iterator[Advance]:
        task = _Task(label, total)

        def advance(steps: float = 1, /) -> None:
            with self._lock:
                task.done += steps
                if self._bars is not None and task.bar is not None:
                    self._bars.update(task.bar, completed=task.done)

        self._start(task)
        try:
            yield advance
        finally:
            self._finish(task)

    def _start(self, task: _Task) -> None:
        with self._lock:
            self._open.append(task)
            if self._timer is None:
                self._timer = threading.Timer(_PATIENCE, self._show)
                self._timer.daemon = True
                self._timer.start()
            elif self._is_due:
                self._show()

    def _show(self) -> None:
        with self._lock:
            self._is_due = bool(self._open)
            for task in self._open:
                if sys.stderr.isatty():
                    self._bars = self._bars or _started_bars()
                    if task.bar is None:
                        task.bar = self._bars.add_task(task.label, total=task.total, completed=int(task.done))
                elif task.label not in self._said:
                    self._said.add(task.label)
                    say(f"{task.label}...")

    def _finish(self, task: _Task) -> None:
        with self._lock:
            self._open.remove(task)
            if self._bars is not None and task.bar is not None:
                self._bars.remove_task(task.bar)
            if not self._open and self._timer is not None:
                self._timer.cancel()
                if self._bars is not None:
                    self._bars.stop()
                self._timer, self._bars, self._is_due = None, None, False


def _started_bars() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bars.start()
    return bars
