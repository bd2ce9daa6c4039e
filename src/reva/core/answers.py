"""Answers to single questions, and the Scores, Games or Lists that they add up to."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from reva.core.errors import RevaError, as_float
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.names import drop_unused
from reva.core.notes import Setting
from reva.core.provenance import Provenance
from reva.core.scores import Scores
from reva.core.wording import listed, quoted, suggestion

ASKS = ("score", "pair", "walk", "order")


class Answer(NamedTuple):
    """The `items` as they were shown, and a value for each: a score, a share of the win, or minus the place."""

    judge: int
    items: tuple[int, ...]
    values: tuple[float, ...]


def checked_ask(ask: Any, known: Sequence[str] = ASKS) -> str:
    if ask not in known:
        hint = suggestion(str(ask), known)
        raise RevaError(Setting("ask"), f" is one of {listed(known)}, not {ask!r}.{hint}", kind="bad-option")
    return str(ask)


def answer_values(ask: str, shown: Sequence[str], answer: Any) -> tuple[float, ...]:
    """What an answer says of each item shown, or an error that says what an answer should be."""
    size = {"score": 1, "order": max(len(shown), 2)}.get(ask, 2)
    if not len(shown) == len(set(shown)) == size:
        cause = f"A task of the kind {ask!r} cannot show {quoted(shown) or 'nothing'}."
    elif ask == "score":
        if isinstance(answer, Real | Decimal | np.bool_) and math.isfinite(as_float(answer)):
            return (float(answer),)
        cause = f"The score of {shown[0]!r} must be a finite number, not {answer!r}."
    elif ask == "order":
        is_ordered = isinstance(answer, list | tuple | Iterator | np.ndarray | pl.Series)
        order = [str(name) for name in answer] if is_ordered else []
        if sorted(order) == sorted(shown):
            return tuple(-1.0 - order.index(name) for name in shown)
        cause = f"The answer must list {quoted(shown, 12)} once each, best first, not {answer!r}."
    elif answer is None:
        return 0.5, 0.5
    elif str(answer) in shown:
        return tuple(float(name == str(answer)) for name in shown)
    else:
        cause = f"The answer must be {shown[0]!r}, {shown[1]!r} or None for a tie, not {answer!r}."
    raise RevaError(cause, kind="bad-answer", names=shown)


def as_answer(ask: str, shown: Sequence[str], values: Sequence[float]) -> Any:
    """The reverse of `answer_values`."""
    if ask == "score":
        return values[0]
    order = [shown[place] for place in np.argsort(values)[::-1]]
    return order if ask == "order" else None if values[0] == values[1] else order[0]


def observations(
    ask: str,
    items: pl.Series,
    judges: pl.Series,
    answers: Sequence[Answer],
    lower_is_better: bool = False,
    costs: Sequence[float] = (),
    **shared: Any,
) -> Scores | Games | Lists:
    """One or more answers as data to rank. Items and judges who occur in none are left out.

    `costs` are the judges'. Two judges' scores cannot show which is the more exact, so a dearer one is given more
    weight: see docs/measurements/aiming.md.
    """
    if ask == "score" and len(costs) and np.ptp(paid := np.take(costs, [answer.judge for answer in answers])):
        shared["weight"] = np.sqrt(paid / paid.min())
    answers = _latest_orders(answers) if ask == "order" else answers
    items, (item,) = drop_unused(items, np.array([item for answer in answers for item in answer.items], np.int32))
    judges, (judge,) = drop_unused(judges, np.array([answer.judge for answer in answers], np.int32))
    value = np.array([value for answer in answers for value in answer.values])
    shared.setdefault("provenance", Provenance("answers to single questions"))
    if ask == "score":
        return Scores(items, judges, item, judge, value, lower_is_better=lower_is_better, **shared)
    if ask == "order":
        turn = np.repeat(np.arange(len(answers), dtype=np.int32), [len(answer.items) for answer in answers])
        names = pl.Series([f"{name} #{number}" for number, name in enumerate(judges.gather(judge), 1)])
        return Lists(items, names, item, turn, -value, **shared)
    # A judge who meets an item again repeats her opinion of it, so her votes are a cluster.
    shared |= {"judges": judges, "judge": judge, "cluster": judge, "ordered": True}
    return Games(items, item[::2], item[1::2], value[::2], **shared)


def _latest_orders(answers: Sequence[Answer]) -> list[Answer]:
    """A judge who places one more item in her order repeats the rest, which must count once, however late it comes."""
    longer: dict[int, set[int]] = {}
    repeated: set[Answer] = set()
    for answer in sorted(answers, key=lambda answer: -len(answer.items)):
        if longer.get(answer.judge, set()) > set(answer.items):
            repeated.add(answer)
        else:
            longer[answer.judge] = set(answer.items)
    return [answer for answer in answers if answer not in repeated]
