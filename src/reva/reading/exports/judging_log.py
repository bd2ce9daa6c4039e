"""The log that `reva.Judging` writes: one JSON object a line, with the kind of question, judge, items and answer.

A later line about the same judge and items replaces an earlier one, and `"void": true` takes it back. The last
`set_aside` in the file names the judges whose answers do not count.
"""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from reva.core.answers import Answer, answer_values, checked_ask, observations
from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.core.provenance import Provenance
from reva.core.wording import quoted

_OPENING = b'{"ask": "'


@dataclass
class Log:
    """`answers` are (judge, items, answer), oldest first. It is `torn` if its last line was cut off while written."""

    ask: str = ""
    lower_is_better: bool = False
    answers: list[tuple[str, tuple[str, ...], Any]] = field(default_factory=list)
    torn: bool = False
    set_aside: list[str] = field(default_factory=list)
    costs: dict[str, float] = field(default_factory=dict)


def is_judging_log(data: bytes) -> bool:
    first = data[:1_000_000].lstrip(b"\xef\xbb\xbf \t\r\n").partition(b"\n")[0]
    return first.startswith(b"{") and all(key in first for key in (b'"ask"', b'"judge"', b'"items"'))


def parse_log(data: bytes, name: str) -> Log:
    log, lines = Log(), data.split(b"\n")
    latest: dict[tuple[str, frozenset[str]], tuple[str, tuple[str, ...], Any]] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            judge, items = str(entry["judge"]), tuple(map(str, entry["items"]))
            run = checked_ask(entry["ask"]), bool(entry.get("lower_is_better"))
            if log.ask and run != (log.ask, log.lower_is_better):
                raise RevaError("It is of another kind of question than the lines before it.")
            log.ask, log.lower_is_better = run
            log.costs[judge] = float(entry.get("cost", 1))
            if not 0 < log.costs[judge] < math.inf:
                raise RevaError("A cost must be a number above 0.")
            log.set_aside = list(map(str, entry.get("set_aside", log.set_aside)))
            if entry.get("void"):
                latest.pop((judge, frozenset(items)), None)
            else:
                answer_values(log.ask, items, entry["answer"])
                latest[judge, frozenset(items)] = judge, items, entry["answer"]
        except RevaError as error:
            raise RevaError(f"{name}, line {number}: ", error.note, rows=[number]) from None
        except (ValueError, KeyError, TypeError) as error:
            # A power cut can leave zeros where the end of a file should be.
            is_cut_off = isinstance(error, ValueError) and _OPENING.startswith(line.rstrip(b"\0")[: len(_OPENING)])
            if number < len(lines) or not is_cut_off:
                cause = "this is not a line of a log of answers, which has ask, judge, items and answer."
                raise RevaError(f"{name}, line {number}: {cause}", kind="not-a-log", rows=[number]) from None
            log.torn = True
    log.answers = list(latest.values())
    return log


def set_aside_note(judges: list[str]) -> Note:
    cause = (
        f"The answers of {quoted(judges)} are left out of the ranking, as they do not follow those of the judges "
        "who cost most. Items that no one else has seen are not ranked."
    )
    return Note("judge-set-aside", cause, names=judges)


def read_judging_log(data: bytes, name: str) -> Data:
    log = parse_log(data, name)
    log.answers = [answer for answer in log.answers if answer[0] not in log.set_aside]
    notes = [Note("torn-line", "The last line was cut off as it was written, and is left out.")] if log.torn else []
    if log.set_aside:
        notes.append(set_aside_note(log.set_aside))
    if not log.answers:
        raise RevaError(f"{name} holds no answers yet.", kind="empty")
    items = {item: code for code, item in enumerate(sorted({item for _, shown, _ in log.answers for item in shown}))}
    judges = {judge: code for code, judge in enumerate(sorted({judge for judge, _, _ in log.answers}))}
    answers = [
        Answer(judges[judge], tuple(items[item] for item in shown), answer_values(log.ask, shown, answer))
        for judge, shown, answer in log.answers
    ]
    return observations(
        log.ask,
        pl.Series(list(items)),
        pl.Series(list(judges)),
        answers,
        log.lower_is_better,
        [log.costs[judge] for judge in judges],
        provenance=Provenance("a log of answers"),
        notes=notes,
    )
