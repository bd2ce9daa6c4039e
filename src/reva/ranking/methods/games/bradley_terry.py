from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.notes import Note, Setting
from reva.core.wording import quoted
from reva.models.comparisons.bradley_terry import fit_votes
from reva.models.comparisons.outcomes import Outcomes
from reva.models.comparisons.plackett_luce import fit_orders
from reva.models.comparisons.votes import Votes
from reva.models.posterior import Posterior
from reva.ranking.forecasts import Fixtures, Forecast
from reva.ranking.methods.games.as_votes import as_votes, one_side_always_won
from reva.ranking.methods.games.odds import Odds
from reva.ranking.methods.games.schedule import span_notes
from reva.ranking.methods.games.vote_notes import judge_columns, one_sided_note, vote_notes
from reva.ranking.options import Range
from reva.ranking.ratings import Ratings
from reva.ranking.registry import method


@method("bradley-terry", takes=(Games, Lists))
def bradley_terry(
    data: Games | Lists,
    *,
    prior: Annotated[float, Range(0, 0)] | Annotated[float, Range(1e-9)] | None = None,
    advantage: bool | None = None,
    ties: bool | None = None,
    judges: bool | None = None,
    clusters: bool | None = None,
    divisions: bool = True,
    covariates: bool = True,
) -> Ratings:
    """Rate by wins alone, so that a difference in rating is the log-odds of a win.

    Ratings are natural logs and average 0. A normal prior keeps unbeaten items finite. It gives intervals and
    predictions. From games or votes it also learns whatever the other options name, as far as the data support it.
    An option that is not set is on. With all of them off it is the textbook fit. Ranked lists get the
    Plackett-Luce likelihood, with ties.

    Options:
        prior: The precision (1 / variance) of the prior on ratings. By default it is learned. 0 asks for plain maximum
            likelihood, and turns off advantage, ties, judges and clusters unless you turn them on.
        advantage: Learn what it is worth to be at home or, in votes, to be shown first.
        ties: Learn how common draws are, by Davidson's model. Turned off, a draw is half a win.
        judges: Learn who votes at random or backwards, and who favours a side.
        clusters: Let an item do better on some prompts than on others, so that votes on one prompt count for less.
        divisions: Let groups of items that seldom meet differ in level.
        covariates: Rate as if both sides were equal in the covariates, such as length.
    """
    if prior == 0:
        _check_bounded(data)
    if isinstance(data, Lists):
        fit = fit_orders(data.size, data.item, data.judge, data.position, prior, weight=data.weight)
        return Ratings(
            fit.strengths,
            posterior=fit.posterior(),
            info={"prior": fit.ridge},
            converged=fit.converged,
            predictor=Odds(fit.strengths, data),
        )
    advantage, ties, judges, clusters = (prior != 0 if on is None else on for on in (advantage, ties, judges, clusters))
    votes, notes = as_votes(data, side=advantage, judges=judges, clusters=clusters, covariates=covariates)
    ratings = _rate_votes(data, votes, prior, ties, divisions)
    return replace(ratings, notes=[*notes, *ratings.notes])


def _rate_votes(games: Games, votes: Votes, prior: float | None, ties: bool, divisions: bool) -> Ratings:
    one_sided = votes.side is not None and prior != 0 and one_side_always_won(games)
    votes = replace(votes, side=None) if one_sided else votes
    fit = fit_votes(votes, prior, ties=ties, divisions=divisions)
    if one_sided:
        # Either the file lists its winners on one side, or the position decided every vote and only the prior is known.
        own = np.full(games.size, 1 / fit.ridge)
        posterior = Posterior(fit.strengths, np.sqrt(own + fit.strengths**2), own, fit.strengths[:, None], noise=2.0)
        notes: list[Note] = [one_sided_note(games)]
    else:
        posterior, notes = fit.posterior(), vote_notes(games, votes, fit)
    home = fit.advantage if games.home.any() else 0.0
    return Ratings(
        fit.strengths,
        posterior=posterior,
        judge_columns=judge_columns(votes, fit.judges),
        notes=[*span_notes(games), *notes],
        info={
            "prior": fit.ridge,
            "advantage": fit.advantage,
            "tie_odds": fit.tie_odds,
            "cluster_sd": fit.cluster_sd,
            "covariates": dict(zip(games.covariates, fit.coefficients.tolist(), strict=False)),
        },
        converged=fit.converged,
        predictor=_Davidson(fit.strengths, home, fit.tie_odds) if fit.tie_odds else Odds(fit.strengths, games, home),
    )


@dataclass(frozen=True)
class _Davidson:
    strengths: Floats
    home: float
    tie_odds: float

    def __call__(self, fixtures: Fixtures) -> Forecast:
        log_odds = self.strengths[fixtures.a] - self.strengths[fixtures.b] + self.home * fixtures.home
        outcomes = Outcomes(log_odds, self.tie_odds)
        return Forecast(outcomes.win, outcomes.draw)


def _check_bounded(data: Games | Lists) -> None:
    """With no prior, ratings are finite only if a chain of wins leads from every item to every opponent (Ford 1957)."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    winners, losers = _who_beat_whom(data)
    beats = coo_array((np.ones(len(winners)), (winners, losers)), shape=(data.size, data.size))
    _, block = connected_components(beats, connection="strong")
    if (one_way := block[winners] != block[losers]).any():
        ends = np.setxor1d(block[winners[one_way]], block[losers[one_way]])
        names: pl.Series = data.items.filter(block == ends[np.bincount(block)[ends].argmin()])
        raise RevaError(
            f"Without a prior there are no finite ratings: {quoted(names)} always won, or always lost, against the "
            "rest. Leave the prior at its default, or make it small: ",
            Setting("prior", 0.01, of_method=True),
            ".",
            kind="unbounded",
            names=names,
        )


def _who_beat_whom(data: Games | Lists) -> tuple[Ints, Ints]:
    """Enough of the wins to make every chain. A draw goes both ways, but for one in last place of a list."""
    if isinstance(data, Games):
        won, lost = (data.weight > 0) & (data.result > 0), (data.weight > 0) & (data.result < 1)
        return np.append(data.a[won], data.b[lost]), np.append(data.b[won], data.a[lost])
    entry, counts = np.arange(len(data.item)), data.weight[data.judge] > 0
    begins = (np.diff(data.judge, prepend=-1) != 0) | (np.diff(data.position, prepend=0) != 0)
    first = np.maximum.accumulate(entry * begins)
    below = counts & (first > data.starts[data.judge])
    tied = counts & (first != first[data.starts + data.lengths - 1][data.judge])
    winners = np.concatenate([first[below] - 1, first[tied], entry[tied]])
    return data.item[winners], data.item[np.concatenate([entry[below], entry[tied], first[tied]])]
