"""What a worker is handed, and what it hands back."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    teams: bytes | None
    most_bytes: int


@dataclass(frozen=True)
class Outcome:
    """`result` is fit for JSON. `files` are by their ending."""

    result: dict[str, Any]
    files: dict[str, bytes] = field(default_factory=dict)


def perform(task: str, step: str, arguments: dict[str, Any]) -> Outcome:
    """Call a task's `step`. It is found by name, so that only the worker imports what it needs."""
    outcome: Outcome = getattr(import_module(f"{__package__}.{task}"), step)(**arguments)
    return outcome
