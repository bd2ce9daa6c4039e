"""What a worker is handed and hands back, and the bounds that it puts on itself before it loads the library."""

from __future__ import annotations

import faulthandler
import os
import sys
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

_NICENESS = 10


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


def bounded(seconds: float, memory: int, task: str, step: str, arguments: dict[str, Any]) -> Outcome:
    """Call a task's `step`. Past its time, the process ends: in compiled code too, and with its server gone."""
    if sys.platform != "win32":
        os.nice(max(_NICENESS - os.nice(0), 0))
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (memory if hard < 0 else min(memory, hard), hard))
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            outcome: Outcome = getattr(import_module(f"{__package__}.{task}"), step)(**arguments)
        finally:
            faulthandler.cancel_dump_traceback_later()
    return outcome
