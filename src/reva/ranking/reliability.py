"""How far a ranking would hold with other judges: the two figures that studies of marking report.

Both are those of Kinnear, Jones and Davies (2025), but from ratings that are shrunk towards their mean. Unshrunk
ratings spread out under adaptive pairing, which inflates both.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.convert import Data, convert
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.lists import Lists
from reva.core.notes import Note
from reva.models.posterior import Posterior
from reva.progress import task
from reva.ranking.ratings import Ratings
from reva.ranking.registry import Method

_SPLITS = 3, 25
_WORK = 1_000_000  # Observations times splits. Large data needs few splits, as they all agree.
_FEWEST_SHARED = 3


def reliability_of(
    data: Data, method: Method, settings: dict[str, Any], unlisted: str, competing: Flags, seed: int
) -> tuple[dict[str, float | None], Note]:
    """The figures for the `competing` items, None where one cannot be had, and a sentence."""
    # The published figures take the items as one population, so these do too.
    settings = settings | dict.fromkeys(settings.keys() & {"divisions"}, False)

    def rate(part: Data) -> Ratings:
        return method.function(convert(part, method.takes, unlisted)[0], **settings)

    (judge, halves), whole = _units(data), rate(data)
    belief, competing = whole.posterior, competing if whole.inactive is None else competing & ~whole.inactive
    figures = {
        "separation": None if belief is None else separation(belief.take(np.flatnonzero(competing))),
        "split_half": _split_half(data, judge, data.items.filter(competing), rate, seed),
    }
    first, second = figures.values()
    said = [
        "no separation, which needs two items and intervals" if first is None else f"separation {first:.2f}",
        f"no split-half, which needs three items that both halves of the {halves} rank"
        if second is None
        else f"split-half {second:.2f}, the usual correlation of the ratings from two random halves of the {halves}",
    ]
    return figures, Note("reliability", f"Reliability: {'; '.join(said)}.")


def separation(belief: Posterior) -> float | None:
    """The share of the true ratings' variance that the estimates hold. An error that all items share is left out."""
    if len(belief) < 2:
        return None
    joint = 0 if belief.factors is None else belief.factors.var(axis=0, ddof=1).sum()
    known, error = belief.mean.var(ddof=1), belief.own.mean() + joint
    return float(known / (known + error)) if known else 0.0


def _units(data: Data) -> tuple[Ints, str]:
    """Who gave each observation. Where no two judges are named, the observations themselves are split."""
    if data.judge is not None and (len(data.judges) > 1 or not isinstance(data, Games)):
        return data.judge, "lists" if isinstance(data, Lists) else "judges"
    assert isinstance(data, Games)
    return np.arange(len(data)), f"{data.event}s"


def _split_half(data: Data, judge: Ints, items: pl.Series, rate: Callable[[Data], Ratings], seed: int) -> float | None:
    random, correlations = np.random.default_rng(seed), []
    splits = 1 if judge.max() == 1 and not _is_tallied(data) else int(np.clip(_WORK // len(judge), *_SPLITS))
    with task("Ranking by halves of the judges", splits) as advance:
        for _ in range(splits):
            first = _first_half(data, judge, random)
            pair = np.array([_rated(data, share, items, rate) for share in (first, 1 - first)])
            pair = pair[:, np.isfinite(pair).all(axis=0)]
            if pair.shape[1] >= _FEWEST_SHARED:
                differ = np.ptp(pair, axis=1) > 1e-12 * (1 + np.abs(pair).max(axis=1))
                correlations.append(np.corrcoef(pair)[0, 1] if differ.all() else 0.0)
            advance()
    return float(np.median(correlations)) if correlations else None


def _is_tallied(data: Data) -> bool:
    """Whether a list or a vote may stand for several, from people who are not named."""
    unnamed = isinstance(data, Lists) or (isinstance(data, Games) and len(data.judges) < 2)
    return bool(unnamed and data.weight is not None and data.weight.max() > 1 and not (data.weight % 1).any())


def _first_half(data: Data, judge: Ints, random: np.random.Generator) -> Floats:
    """The share of each observation that goes to the first half."""
    if data.weight is not None and _is_tallied(data):
        return np.asarray(random.binomial(data.weight.astype(np.int64), 0.5) / data.weight.clip(1))[judge]
    count = int(judge.max()) + 1
    return (random.permutation(count) < count // 2).astype(float)[judge]


def _half(data: Data, share: Floats) -> Data:
    chosen = share > 0
    if isinstance(data, Lists):
        entries = data.item[chosen], data.judge[chosen], data.position[chosen]
        weight = data.weight * share[data.starts]
        return Lists(data.items, data.judges, *entries, weight=weight, rating=data.rating[chosen])
    half = data.take(chosen)
    if isinstance(half, Games):
        half.weight = half.weight * share[chosen]
    return half


def _rated(data: Data, share: Floats, items: pl.Series, rate: Callable[[Data], Ratings]) -> Floats:
    """The items' ratings from this share of the data; NaN for those that it cannot rate."""
    if not share.any():
        return np.full(len(items), np.nan)
    try:
        ratings = rate(half := _half(data, share))
    except RevaError:  # A method without a prior may find half of the data too little.
        return np.full(len(items), np.nan)
    values = ratings.values if ratings.order is None else -np.argsort(ratings.order).astype(float)
    if ratings.inactive is not None:
        values = ratings.shown(np.asarray(values))
    return items.replace_strict(half.items, pl.Series(values), default=np.nan, return_dtype=pl.Float64).to_numpy()
