"""Compile a loop with numba. Importing this is slow, so import a module that uses it only where it is called."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from reva.progress import task

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, and keep the result beside the source or, if that is read-only, in the user's cache."""
    dispatcher = numba.njit(nogil=True)(function)
    with suppress(RuntimeError):  # Neither folder is writable, so each process compiles for itself.
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def running_time() -> float:
    """A clock in seconds that stands still during compiles, so that a first run gets its full time limit."""
    return time.monotonic() - _compiles.seconds


class _Compiles(event.Listener):  # type: ignore[misc,unused-ignore]
    """Announces and times each outermost compile. numba holds a global lock meanwhile, so threads take turns."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self._started = 0.0
        self._depth = 0
        self._announcement = ExitStack()

    def on_start(self, _: object) -> None:
        self._depth += 1
        if self._depth == 1:
            self._started = time.monotonic()
            self._announcement.enter_context(task("Compiling for this machine (first run only)"))

    def on_end(self, _: object) -> None:
        self._depth -= 1
        if self._depth == 0:
            self.seconds += time.monotonic() - self._started
            self._announcement.close()


_compiles = _Compiles()
event.register("numba:compile", _compiles)  # type: ignore[no-untyped-call,unused-ignore]
