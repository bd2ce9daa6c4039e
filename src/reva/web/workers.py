"""Run a function in another process, within bounds, so that no upload can hang or abort the server.

Workers are fresh interpreters: a fork would inherit polars' threads, and a pool cannot stop one call alone.
"""

from __future__ import annotations

import atexit
import faulthandler
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from reva.core.errors import RevaError
from reva.core.notes import in_words, worded_by

Answer = TypeVar("Answer")

SECONDS, MEMORY = 120.0, 3 << 30
UNEXPECTED = "Something went wrong. The server's log says what."
_NICENESS = 10  # Judges at a live event come first.
_MOST_IDLE = 2
_LIGHT_SECONDS = 15  # After a longer call, a worker may be sitting on much memory.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1")

_idle: list[_Worker] = []
_alive: set[_Worker] = set()
_lock = threading.Lock()


def call(function: Callable[..., Answer], *arguments: Any, is_wanted: Callable[[], bool] = lambda: True) -> Answer:
    """`function` must be importable without Django. Its RevaError comes back as itself, and so does a broken bound.

    The work is stopped once `is_wanted` says no.
    """
    with _lock:
        worker = _idle.pop() if _idle else _Worker()
    began = time.monotonic()
    with ThreadPoolExecutor(1) as waiter:
        asked = waiter.submit(worker.ask, (SECONDS, MEMORY, function, arguments))
        try:
            while not wait([asked], 0.25).done:
                if not is_wanted():
                    raise RevaError("Stopped.", kind="stopped")
        finally:
            if not asked.done():
                worker.process.kill()
            is_sound, spent = asked.exception() is None, time.monotonic() - began
            if is_sound and spent < _LIGHT_SECONDS:
                worker.rest()
            else:
                worker.close()
    if not is_sound:
        cause = f"The work broke off, perhaps for needing over {MEMORY / 2**30:.2g} GB of memory."
        if spent >= SECONDS:
            cause = f"This took longer than the {SECONDS:g} seconds that a job gets here."
        raise RevaError(f"{cause} Try a smaller file or a quicker method, or use the reva command.", kind="too-large")
    answer: Answer = asked.result()
    if isinstance(answer, RevaError):
        raise answer
    return answer


def warm_up(function: Callable[..., object], *arguments: Any) -> None:
    """Have a worker load what the next call needs while the organiser fills in a form, unless any is at work."""

    def load() -> None:
        with suppress(RevaError):
            call(function, *arguments)

    if len(_alive) == len(_idle):
        threading.Thread(target=load, daemon=True).start()


class _Worker:
    """A process that answers one call at a time. Ctrl-C does not reach it; it ends with the server."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=0,
        )
        _alive.add(self)

    def ask(self, request: object) -> Any:
        assert self.process.stdin and self.process.stdout
        pickle.dump(request, self.process.stdin)
        self.process.stdin.flush()
        return pickle.load(self.process.stdout)

    def rest(self) -> None:
        with _lock:
            _idle.append(self)
            if len(_idle) > _MOST_IDLE:
                _idle.pop(0).close()

    def close(self) -> None:
        self.process.kill()
        with suppress(OSError):
            self.process.__exit__(None, None, None)
        self.process.wait()
        _alive.discard(self)


@atexit.register
def _close_all() -> None:
    for worker in _alive - {*_idle}:
        worker.process.kill()
    while _idle:
        _idle.pop().close()


def _answer() -> None:
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not mix with the answers.
    if sys.platform != "win32":
        os.nice(max(_NICENESS - os.nice(0), 0))
    with worded_by(in_words), Path(os.devnull).open("w") as nowhere:
        while requests.peek(1):
            seconds, memory, function, arguments = pickle.load(requests)
            _cap_memory(memory)
            # This ends the process in compiled code too, and also when its server has gone.
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                answer = function(*arguments)
            except RevaError as error:
                answer = error
            except (MemoryError, ImportError):  # A library that finds no room fails to load.
                raise
            except Exception:
                logging.exception("A worker's call failed")
                answer = RevaError(UNEXPECTED)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(answer, answers)
            answers.flush()
            del arguments, answer


def _cap_memory(memory: int) -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (memory if hard < 0 else min(memory, hard), hard))


if __name__ == "__main__":
    _answer()
