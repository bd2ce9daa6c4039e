"""Run functions in fresh interpreters.

multiprocessing would either fork a process that holds polars' threads, or run the user's script again in each child.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import chain
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from reva.core.errors import RevaError
from reva.progress import Advance

Answer = TypeVar("Answer")

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "POLARS_MAX_THREADS"), "1")
_PATIENCE = 0.3  # seconds of work before other processes are worth starting


class WorkerLost(Exception):
    """The process ended without an answer."""


class Worker:
    """A process that answers one call at a time, on one core. Ctrl-C does not reach it; it ends with its parent."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            process_group=0,
        )
        self._turn = threading.Lock()

    def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        """`function` must be importable. A RevaError comes back as itself, and any other fault ends the process."""
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        try:
            with self._turn:
                if requests.closed:
                    raise WorkerLost
                pickle.dump((function, arguments), requests)
                requests.flush()
                answer: Answer = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise WorkerLost from None
        if isinstance(answer, RevaError):
            raise answer
        return answer

    def kill(self) -> None:
        """Safe from any thread. A call in progress raises WorkerLost."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with self._turn, suppress(BrokenPipeError):
            self._process.__exit__(None, None, None)
        self._process.wait()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def spread(function: Callable[[int], Answer], count: int, processes: int, advance: Advance) -> list[Answer]:
    """`function(0)` to `function(count - 1)`, on this process and up to `processes - 1` others.

    This process ends by doing whatever is still out. So it never waits for another, and raises any error itself.
    """
    waiting, over, lock = deque(range(count)), threading.Event(), threading.Lock()
    answers: dict[int, Answer] = {}
    workers: list[Worker] = []

    def record(number: int, answer: Answer) -> None:
        with lock:
            if number not in answers:
                answers[number] = answer
                advance()

    def take() -> int | None:
        with lock:
            return waiting.popleft() if waiting else None

    def assist() -> None:
        over.wait(_PATIENCE)
        with lock:
            if over.is_set():
                return
            workers.append(worker := Worker())
        with suppress(WorkerLost, RevaError):
            worker.call(_keep, function)
            for number in iter(take, None):
                record(number, worker.call(_call_kept, number))

    threads = [threading.Thread(target=assist, daemon=True) for _ in range(min(processes, count) - 1)]
    try:
        for thread in threads:
            thread.start()
        with threadpool_limits(1):  # as in the others, so that sums come out the same to the last bit
            for number in chain(iter(take, None), range(count)):
                if number not in answers:
                    record(number, function(number))
    finally:
        with lock:
            over.set()
        for worker in workers:
            worker.kill()
        for thread in filter(threading.Thread.is_alive, threads):
            thread.join()
        for worker in workers:
            worker.close()
    return [answers[number] for number in range(count)]


_kept: list[Callable[[int], Any]] = []


def _keep(function: Callable[[int], Any]) -> None:
    """The function may carry a large file, so it is sent once."""
    _kept.append(function)


def _call_kept(number: int) -> Any:
    return _kept[-1](number)


def _serve() -> None:
    requests, answers = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the answers
    while requests.peek(1):
        function, arguments = pickle.load(requests)
        try:
            answer = function(*arguments)
        except RevaError as error:
            answer = error
        try:
            pickle.dump(answer, answers)
            answers.flush()
        except BrokenPipeError:
            break
        del arguments, answer
    os._exit(0)


if __name__ == "__main__":
    _serve()
