"""Long work announces itself here. Nothing is shown unless a front end listens."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from typing import Protocol


class Advance(Protocol):
    def __call__(self, steps: float = 1, /) -> None: ...


Listener = Callable[[str, float | None], AbstractContextManager[Advance]]
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def task(label: str, total: float | None = None) -> Iterator[Advance]:
    """Mark a stretch of work. Call what it yields as steps get done."""
    listener = _listener.get()
    if listener is None:
        yield lambda steps=1, /: None
    else:
        with listener(label, total) as advance:
            yield advance


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
