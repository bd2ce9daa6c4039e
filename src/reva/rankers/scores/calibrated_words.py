"""What `calibrated` says of its result, in sentences that can be read out to a committee."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.data.scores import Scores
from reva.errors import counted, listed
from reva.solvers.panel import PanelFit

_SLICE = 1 << 20


def reasons(fit: PanelFit, ratings: Floats, means: Floats, lower_is_better: bool, self_selected: bool) -> pl.Series:
    """Why each rating differs from its plain mean. The steps add up to the difference; small ones go unsaid."""
    digits = 2 - round(np.log10(np.hypot(fit.prior_quality_sd, fit.prior_noise)))
    grain = 10.0**-digits
    stages = np.array([means, means - fit.leniency_met, fit.unshrunk, fit.quality, ratings])
    steps = np.rint(np.diff(stages, axis=0) / grain).astype(np.int64)
    change = np.rint((ratings - means) / grain).astype(np.int64)
    steps[np.abs(steps) < np.maximum(2, np.abs(steps).max(0) / 8)] = 0

    def amount(grains: int, sign: str = "+") -> str:
        return f"{grains * grain:{sign}{f',.{max(digits, 0)}f' if abs(digits) < 7 else '.3g'}}"

    def opening(grains: int) -> str:
        side = "above" if grains > 0 else "below"
        return f"Rated {amount(abs(grains), '')} {side} its mean" if grains else "Rated at its mean"

    def clause(if_better: str, if_worse: str) -> Callable[[int], str | None]:
        return lambda n: f"{if_better if (n > 0) != lower_is_better else if_worse} ({amount(n)})" if n else None

    # Where the pull leads away from the overall average, it is the item's batch (or popularity) that pulls.
    inwards = steps[2] * (fit.centre - fit.unshrunk) > 0
    peers = "items with a like audience" if self_selected else "the other items that its judges saw"
    cautious, bounded = "its reviews are too few to put it so far from the average", "the scale goes no further"
    clauses = [
        _worded(steps[0], clause("it drew harsh judges", "it drew generous judges")),
        _worded(steps[1], clause(*(f"its more telling reviews were the {w} ones" for w in ("kinder", "harsher")))),
        _worded(steps[2] * inwards, clause(cautious, cautious)),
        _worded(steps[2] * ~inwards, clause(f"{peers} are strong", f"{peers} are weak")),
        _worded(steps[3], clause(bounded, bounded)),
    ]
    colon = _worded(steps.any(0).astype(np.int64), lambda any_: ": " * any_)
    body = pl.concat_str(clauses, separator="; ", ignore_nulls=True)
    return pl.select(why=pl.concat_str(_worded(change, opening), colon, body, pl.lit("."), ignore_nulls=True))["why"]


def _worded(values: Ints, word: Callable[[int], str | None]) -> pl.Series:
    """Word each distinct value once: there are a few hundred, however many items there are."""
    distinct, which = np.unique(values, return_inverse=True)
    return pl.Series([word(value) for value in distinct.tolist()], dtype=pl.String).gather(which)


def disagreements(scores: Scores, fit: PanelFit, means: Floats, counts: Ints) -> Flags:
    """Items whose scores lie further apart than noise explains, both as given and with leniency taken out."""
    given, corrected, total = np.zeros((3, scores.size))
    for start in range(0, len(scores.score), _SLICE):
        item, judge, score = (column[start : start + _SLICE] for column in (scores.item, scores.judge, scores.score))
        gap = (score - means[item]) / fit.prior_noise
        given += np.bincount(item, gap**2, scores.size)
        gap -= fit.leniency[judge] / fit.prior_noise
        corrected += np.bincount(item, gap**2, scores.size)
        total += np.bincount(item, gap, scores.size)
    free = (counts - 1).clip(1)
    # The 95th percentile of a sample variance (Wilson and Hilferty). With many scores, a slight excess is no news.
    limit = (1 - 2 / (9 * free) + 1.645 * np.sqrt(2 / (9 * free))) ** 3
    return np.asarray(np.minimum(given, corrected - total**2 / counts) / free > limit.clip(1.5))


def notes(scores: Scores, fit: PanelFit, means: Floats, counts: Ints, groups: Ints) -> list[str]:
    if scores.score.min() == scores.score.max():
        return ["Every score is the same, so nothing tells the items apart."]
    if scores.size == 1:
        return ["With one item there is nothing to calibrate against, so its rating is its mean."]
    if counts.max() == 1:
        found = [
            "No item has two reviews, so the scores cannot show how much is quality and how much is noise. "
            "The intervals assume about half of each; a second review of some items would settle it."
        ]
    else:
        found = [_spread(fit)]
    found += [_movement(fit.quality, means), *_contrary(scores, fit)]
    if groups.any():
        found.append(_across_groups(fit, means, groups))
    return found


def _spread(fit: PanelFit) -> str:
    parts = (np.array([fit.prior_quality_sd, fit.prior_leniency_sd, fit.prior_noise]) / fit.prior_noise) ** 2
    items, judges = np.rint(100 * parts[:2] / parts.sum())
    sentence = (
        f"About {items:.0f}% of the spread in the scores comes from real differences between items, {judges:.0f}% from "
        f"some judges being more generous than others, and {max(100 - items - judges, 0):.0f}% is noise: "
        "judges differing about the same item."
    )
    if np.mean((fit.quality_sd / fit.prior_quality_sd) ** 2) > 0.75:
        sentence += " These scores barely tell the items apart, so the order is mostly chance."
    return sentence


def _movement(quality: Floats, means: Floats) -> str:
    """How far items moved from the places that their means give them, where parting a tie is no move."""
    (first, last), (first_before, last_before) = _places(quality), _places(means)
    moved = np.maximum(first - last_before, first_before - last).clip(0)
    if not moved.any():
        return "Calibrating changed next to nothing: the order agrees with the plain means."
    extent = f"moved {np.count_nonzero(moved):,} of {counted(len(moved), 'item')} from the order of the plain means"
    furthest = f"none by more than {counted(int(moved.max()), 'place')}"
    if moved.mean() < 0.01 * len(moved) and moved.max() <= max(0.05 * len(moved), 1):
        return f"Calibrating changed next to nothing: it {extent}, {furthest}."
    return f"Calibrating {extent}, half of them by {counted(int(np.median(moved[moved > 0])), 'place')} or less and {furthest}."


def _places(values: Floats) -> tuple[Ints, Ints]:
    """The first and last position of each value's tie."""
    rounded = np.round((values - values.min()) / (np.ptp(values) or 1), 9)
    _, tie, sizes = np.unique(rounded, return_inverse=True, return_counts=True)
    last = np.cumsum(sizes)
    return (last - sizes + 1)[tie], last[tie]


def _contrary(scores: Scores, fit: PanelFit) -> list[str]:
    if not fit.contrary.any():
        return []
    names = scores.judges.filter(fit.contrary)
    return [
        f"The scores of {counted(len(names), 'judge')} ({listed(names)}) run against everyone else's, and count for "
        "little. Check whether they read the scale the wrong way round."
    ]


def _across_groups(fit: PanelFit, means: Floats, groups: Ints) -> str:
    sizes = np.bincount(groups)
    before, after = ((np.bincount(groups, v - v.mean()) / sizes) / fit.prior_noise for v in (means, fit.quality))
    opening = (
        "To compare groups that never meet, it assumes that their judges differ no more from group to group than "
        "within one"
    )
    if (gaps := before**2 @ sizes) < 1e-12:
        return f"{opening}."
    kept = np.clip(before * after @ sizes / gaps, 0, 1)
    return f"{opening}: {kept:.0%} of the gaps between the groups' averages was kept as real, and the rest put down to judges and luck."
