"""What a reader must know of a fit of votes besides its ratings."""

from __future__ import annotations

from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Floats
from reva.core.games import Games
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed, percent
from reva.models.comparisons.bradley_terry import VoteFit
from reva.models.comparisons.judges import Judges
from reva.models.comparisons.outcomes import Outcomes
from reva.models.comparisons.strengths import EFFECT_PRECISION
from reva.models.comparisons.votes import Votes

_SURE = 0.9  # The chance that a judge must have of a habit, to be named for it.
_STRONG_LEAN = 1.0  # In log-odds: 73 of 100 even votes to one side.
_WHAT_WAS_DONE = {
    "backwards": "Votes that run against the other judges' were counted the other way round",
    "random": "Votes that show no link with the other judges' count for little",
    "favours first": "A strong lean to the first side was allowed for",
    "favours second": "A strong lean to the second side was allowed for",
}


def judge_columns(votes: Votes, judges: Judges | None) -> dict[str, Any]:
    if judges is None:
        return {}
    lean = {} if votes.side is None else {"lean": judges.advantage + judges.lean}
    return {"agreement": judges.agreement, "reliability": judges.reliability, **lean, "flag": _flags(judges)}


def _flags(judges: Judges) -> pl.Series:
    backwards, random = judges.chances[:, 0], judges.chances[:, 1]
    # Both beside the other judges and outright, or the only fair judge would be named.
    own, whole = judges.lean, judges.advantage + judges.lean
    first, second = np.minimum(own, whole) > _STRONG_LEAN, np.maximum(own, whole) < -_STRONG_LEAN
    habits = [backwards > _SURE, first, second, backwards + random > _SURE]
    flags = np.select(habits, ["backwards", "favours first", "favours second", "random"], "")
    return pl.Series(flags).replace("", None)


def vote_notes(games: Games, votes: Votes, fit: VoteFit) -> list[Note]:
    notes = [] if votes.side is None else _advantage_notes(games, fit)
    return notes + control_notes(games, votes, fit.cluster_sd, fit.coefficients, fit.judges)


def control_notes(
    games: Games, votes: Votes, cluster_sd: float, coefficients: Floats, judges: Judges | None
) -> list[Note]:
    """What was allowed for in the clusters, the covariates and the judges."""
    notes: list[Note] = []
    if cluster_sd and votes.cluster is not None:
        by_judge = games.judge is not None and np.array_equal(games.judge, votes.cluster)
        where, these = ("with some judges than with", "judges") if by_judge else ("on some prompts than on", "prompts")
        cause = (
            f"Items do better {where} others, by about {cluster_sd:.2g} in rating. The ratings are for such "
            f"{these} in general, and their intervals allow for having seen only {len(np.unique(votes.cluster)):,}."
        )
        notes.append(Note("clusters", cause))
    if votes.covariates is not None:
        worth = [
            f"{value:+.3g} for a unit of {name}" for name, value in zip(games.covariates, coefficients, strict=True)
        ]
        cause = f"The ratings are for sides that are equal in the covariates. In rating, those gave {listed(worth, 8)}."
        notes.append(Note("covariates", cause, names=games.covariates))
    return notes + ([] if judges is None else _judge_notes(games, judges))


def _advantage_notes(games: Games, fit: VoteFit) -> list[Note]:
    at_home, off = games.home.any(), Setting("advantage", False, of_method=True)
    if fit.advantage_sd**2 * EFFECT_PRECISION > 0.5 and np.count_nonzero(games.result != 0.5) >= 20:
        side = "at home" if at_home else "shown first"
        cause = (
            f"The same items were nearly always {side}, so what that is worth cannot be told from their strength, and "
            "the intervals are wide. Swap the sides in some comparisons or, if the side cannot have mattered, give "
        )
        return [Note("side-confounded", cause, off, ".")]
    if abs(fit.advantage) < 2 * fit.advantage_sd:
        return []
    share = percent(float(Outcomes(np.array([fit.advantage])).win[0]))
    if at_home:
        cause = f"Between equal teams the home side wins {share} of decided games. The ratings are for neutral ground."
        return [Note("home-advantage", cause)]
    cause = f"Between equal items the one shown first wins {share} of decided votes. The ratings allow for that."
    return [Note("position-bias", cause)]


def one_sided_note(games: Games) -> Note:
    side = "first" if games.result.max() == 1 else "second"
    return Note(
        "one-side-always-won",
        f"The {side} side never lost in {counted(len(games), 'comparison')}, so position may have decided them all, "
        f"and the ranges are wide enough to allow for that. If the file just lists each winner {side}, give ",
        Setting("advantage", False, of_method=True),
        ".",
    )


def _judge_notes(games: Games, judges: Judges) -> list[Note]:
    if judges.split:
        names = games.judges.filter(judges.opposed)
        cause = f"The judges fall into two camps that vote against each other, one of them {listed(names)}. "
        return [Note("judges-split", cause, "Neither is larger, so all count alike.", names=names)]
    flags = _flags(judges)
    notes: list[Note] = []
    for flag, done in _WHAT_WAS_DONE.items():
        if len(names := games.judges.filter(flags == flag)):
            cause = f"{done}: {listed(names)}. To count all judges alike, give "
            off = Setting("judges", False, of_method=True)
            notes.append(Note(f"judge-{flag.replace(' ', '-')}", cause, off, ".", names=names))
    return notes
