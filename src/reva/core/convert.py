"""Turn one kind of input into the kind that a method takes: scores into lists, and either into games."""

from __future__ import annotations

from typing import Any

import numpy as np

from reva.core.calendar import spans_seasons
from reva.core.errors import RevaError
from reva.core.game_totals import GameTotals
from reva.core.games import Games
from reva.core.head_to_head import HeadToHead
from reva.core.list_totals import ListTotals
from reva.core.lists import Lists
from reva.core.notes import Note, Setting
from reva.core.pooling import comparable
from reva.core.provenance import Provenance
from reva.core.runs import Runs
from reva.core.scores import Scores

Data = Scores | Games | Lists
_BECOMES: dict[type, tuple[type, ...]] = {Scores: (Lists, HeadToHead), Lists: (HeadToHead,), Games: (HeadToHead,)}
_NEEDS: dict[type, str] = {
    Scores: "judges' scores",
    Games: "real games, in their order of play",
    Lists: "ranked lists or scores",
}


def unlisted_in(data: object, given: str | None) -> str:
    """What leaving an item out of a list means: what the user says, else what the source does."""
    return given or (data.unlisted if isinstance(data, Lists) else "unseen")


def default_method(data: Data, unlisted: str = "unseen") -> str:
    if isinstance(data, Games):
        if data.players is not None or (not data.is_judged and not data.is_faded and spans_seasons(data)):
            return "dynamic"
        return "bradley-terry" if data.points_a is None else "spread"
    if isinstance(data, Runs):
        return "rrf"
    if isinstance(data, Lists):
        if unlisted != "last" and spans_seasons(data):
            return "dynamic"
        return "borda" if data.is_complete or unlisted == "last" else "bradley-terry"
    return "calibrated"


def target_kind(data: Data, takes: tuple[type, ...]) -> type | None:
    """The kind in `takes` that the data is, else the first that it can become, else None."""
    own = _core(type(data))
    takes = tuple(map(_core, takes))
    return own if own in takes else next((kind for kind in takes if kind in _BECOMES[own]), None)


def _core(kind: type) -> type:
    """`reva.Scores` and its like add only a way of reading to a core type."""
    return next((core for core in _BECOMES if issubclass(kind, core)), kind)


def convert(data: Data, takes: tuple[type, ...], unlisted: str = "unseen") -> tuple[Any, tuple[Note, ...]]:
    """The data as one of the kinds in `takes`, and notes that say what was done to it."""
    if unlisted not in ("unseen", "last"):
        raise RevaError(Setting("unlisted"), f" must be unseen or last, not {unlisted!r}.")
    kind = target_kind(data, takes)
    if kind is None:
        raise RevaError(
            f"This method needs {_NEEDS[_core(takes[0])]}, and {type(data).__name__.lower()} cannot become those. "
            f"Try {default_method(data)}, or see `reva methods`."
        )
    if isinstance(data, Games) or kind is Scores:
        if unlisted == "last":
            cause = " applies only where lists are ranked, or scores by a method for lists or games."
            raise RevaError(Setting("unlisted"), cause)
        if not isinstance(data, Games) or kind is not HeadToHead:
            return data, ()
        unused = Note("covariates-unused", "This method ignores the covariates. bradley-terry and spread use them.")
        return GameTotals(data), (unused,) if data.covariates else ()

    notes: list[Note] = []
    if isinstance(data, Scores):
        batches, pooled = comparable(data)
        lists, ignored = _as_lists(batches), "" if data.weight is None else " The scores' weights play no part."
        notes.append(pooled or Note("converted", f"Each judge's scores were taken as one ranked list.{ignored}"))
    else:
        lists = data
    is_scored = isinstance(data, Scores)
    if not lists.is_complete:
        if unlisted == "last":
            lists, is_scored = lists.completed(), False
            notes.append(Note("unlisted", "The items missing from a list were placed last in it, tied."))
        elif isinstance(data, Lists):
            cause = "An item missing from a list counts as unseen there. For top-k lists give "
            notes.append(Note("unlisted", cause, Setting("unlisted", "last"), "."))
    if kind is Lists:
        return lists, tuple(notes)
    how = "with their scores as points" if is_scored else "which the higher wins; any margin is their distance"
    notes.append(Note("converted", f"Every two items in a list were taken to play a game, {how}."))
    return ListTotals(lists, data, lists.rating if is_scored else None), tuple(notes)


def _as_lists(scores: Scores) -> Lists:
    """The ratings are the scores, mirrored where lower is better and raised where negative, to serve as points."""
    size = np.abs(scores.score).max()  # Rounding makes pooled criteria that are equal tie.
    points = scores.score.round(12 - int(np.log10(size)) if 1e-200 < size < 1 else 12)
    if scores.lower_is_better:
        points = points - points.max() - points.min()
    points = points - min(points.min(), 0)
    provenance = Provenance("one list a judge")
    return Lists(scores.items, scores.judges, scores.item, scores.judge, -points, rating=points, provenance=provenance)
