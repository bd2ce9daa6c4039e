"""Find the scores that cannot be on the panel's scale, before they can bend the fit.

A score within the range that the others use is an opinion, however lonely, and is never touched.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from reva.arrays import Flags, Floats, Ints
from reva.models.scores.panel import reciprocal, stated_weights, sums_by

_SHORT_SCALE = 10  # whole numbers from 0 to this are on any scale
_FAR = 3  # times the size of every score below it
_TAIL = 20  # at most one score in this many can be a stray
_OUTLYING = 5  # deviations from the item's other scores
_OTHER_SCALE, _OTHER_SCALE_UNSHARED = 2.5, 8  # a judge's scores over the median judge's, or the reverse


@dataclass(frozen=True)
class Screened:
    """`score` has an entry for each one given. The other fields say what was done, by position."""

    score: Floats
    wild: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    """Scores to set aside."""
    pulled_in: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    """Far scores that nothing confirms or contradicts. They were moved to just past the end of the scale."""
    rescaled: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    """Judges who used another scale."""

    @property
    def kept(self) -> Ints | slice:
        return np.delete(np.arange(len(self.score)), self.wild) if len(self.wild) else slice(None)


def screen(item: Ints, judge: Ints, score: Floats, weight: Floats | None, items: int, judges: int) -> Screened:
    if len(score) < 3 or _is_short_scale(score):
        return Screened(score)
    far = np.abs(score) > _reach(score, 0)
    score, rescaled = _on_one_scale(item, judge, score, far, items, judges)
    if len(rescaled):
        far = np.abs(score) > _reach(score, 0)
    wild, pulled_in = np.zeros((2, len(score)), dtype=bool)
    if far.any():
        score, wild, pulled_in = _judged_far(item, score, far, items)
    rest = np.flatnonzero(~wild) if wild.any() else slice(None)
    strays = _strays(item[rest], score[rest], items)
    if strays.any():  # A judge whom the user has weighted up may stand alone.
        wild[rest] = strays & (stated_weights(judge, weight, judges) <= 0)[judge[rest]]
    return Screened(score, np.flatnonzero(wild), np.flatnonzero(pulled_in), rescaled)


def _is_short_scale(score: Floats) -> bool:
    low, high = score.min(), score.max()
    one_sided = low >= 0 or high <= 0
    return bool(one_sided and max(high, -low) <= _SHORT_SCALE and np.array_equal(score, score.astype(np.int8)))


def _reach(score: Floats, at_least: float) -> float:
    """The size of the largest score that the median one leads up to without a leap."""
    sizes = np.abs(score)
    sizes.sort()
    sizes = sizes[max((len(sizes) - 1) // 2, int(np.searchsorted(sizes, at_least))) :]
    below, above = sizes[:-1], sizes[1:]
    leaps = np.flatnonzero((above / _FAR > below) & (below > 0))
    leaps = leaps[(above[leaps] > _SHORT_SCALE) | (above[leaps] % 1 > 0) | (below[leaps] % 1 > 0)]
    return float(sizes[leaps[0] if len(leaps) else -1])


def _judged_far(item: Ints, score: Floats, far: Flags, items: int) -> tuple[Floats, Flags, Flags]:
    """The scores with some pulled in, which are wild, and which were pulled in.

    A far score is wild if its item has an ordinary one, or if that same number is wild elsewhere, as a code is.
    """
    count, has_near = np.bincount(item, minlength=items)[item], (np.bincount(item[~far], minlength=items) > 0)[item]
    confirmed = far & (count > 1) & ~np.isin(score, score[far & has_near]) & ~has_near
    if confirmed.any():  # The judges agree that an item is far out, so the scale does go that far.
        far = np.abs(score) > _reach(score, float(np.abs(score[confirmed]).max()))
    wild = far & np.isin(score, score[far & has_near])
    alone, none = far & ~wild, np.zeros_like(far)
    if alone.sum() > 1 and np.ptp(np.abs(score[alone])) == 0:  # one number again and again is a code
        return score, far, none
    if alone.sum() > max(len(score) / _TAIL, 1):  # too many to be slips
        return score, wild, none
    score, low, high = score.copy(), score[~far].min(), score[~far].max()
    past = (high / 10 - low / 10) * (1 - max(high, -low) / np.abs(score[alone]))  # keeps their order
    score[alone] = np.where(score[alone] > 0, high + past, low - past)
    return score, wild, alone


def _strays(item: Ints, score: Floats, items: int) -> Flags:
    """Scores cut off from the rest by a gap, and also far from their own item's others, such as 8.5 for 85."""
    ordered, tail = np.sort(score), max(len(score) // _TAIL, 1)
    unit = max(-ordered[0], ordered[-1]) or 1
    ordered /= unit
    body, none = ordered[tail:-tail], np.zeros(len(score), dtype=bool)
    if len(body) < 3 or body[0] == body[-1]:
        return none
    spread = body.std()
    below, above = (np.flatnonzero(np.diff(end) > spread) for end in (ordered[: tail + 1], ordered[-tail - 1 :]))
    if not len(below) + len(above):
        return none
    standard = score / unit
    low, high = ordered[below[-1] + 1 if len(below) else 0], ordered[above[0] - tail - 1 if len(above) else -1]
    apart = (standard < low) | (standard > high)
    count = np.bincount(item[~apart], minlength=items)
    gap = standard - (np.bincount(item[~apart], standard[~apart], items) * reciprocal(count))[item]
    degrees = count.sum() - np.count_nonzero(count)
    if degrees < 3:
        return none
    # Student's t at the level of that many normal deviations (Wallace 1959).
    limit = gap[~apart] @ gap[~apart] * np.expm1(_OUTLYING**2 / degrees) * (1 + reciprocal(count)[item])
    is_mark = (score % 1 == 0) & (np.abs(score) <= _SHORT_SCALE) & (score * np.sign(body[len(body) // 2]) >= 0)
    is_mark &= max(high, -low) * unit <= _SHORT_SCALE
    return np.asarray(apart & (count[item] > 0) & (gap**2 > limit) & (np.abs(gap) > 2 * spread) & ~is_mark)


def _on_one_scale(item: Ints, judge: Ints, score: Floats, far: Flags, items: int, judges: int) -> tuple[Floats, Ints]:
    """Give a judge who used another scale the mean and spread that the others gave her items (linear equating)."""
    usable = ~far
    if far.any():  # Far scores are left out of a judge's figures, unless they are the most of hers and they vary.
        least, most = np.full(judges, np.inf), np.full(judges, -np.inf)
        np.minimum.at(least, judge[far], score[far])
        np.maximum.at(most, judge[far], score[far])
        usable |= ((2 * np.bincount(judge, far, judges) > np.bincount(judge, minlength=judges)) & (least < most))[judge]
    standard = np.where(usable, score, 0)
    unit = np.abs(standard).max() or 1
    standard /= unit
    count, mean, spread = _moments(judge, usable, standard, standard**2, judges)
    known = (count >= 3) & (spread > 1e-6 * np.abs(mean))
    if known.sum() < 2:
        return score, np.zeros(0, dtype=int)
    size = np.hypot(mean, spread)
    larger, wider = (values / np.quantile(values[known], 0.5, method="lower") for values in (size, spread))
    times = np.maximum(larger, reciprocal(larger))
    odd = known & (times > _OTHER_SCALE) & np.where(larger > 1, wider > 2, wider < 1 / 2)
    ordinary = usable & ~odd[judge]
    if not odd.any() or not ordinary.any():
        return score, np.zeros(0, dtype=int)

    low, high = standard[ordinary].min(), standard[ordinary].max()
    theirs, item_mean, item_spread = _moments(item, ordinary, standard, standard**2, items)
    shared = usable & (theirs > 0)[item]
    is_shared = np.bincount(judge, shared, judges) >= 3
    # About zero on a scale with two signs, small scores are no sign of another scale.
    is_clear = (times > _OTHER_SCALE_UNSHARED) & ((larger > 1) | (low * high >= 0))
    odd &= is_clear | (is_shared & ((mean < low) | (mean > high)))
    hers = shared & is_shared[judge]
    _, target, target_spread = _moments(judge, hers, item_mean[item], (item_mean**2 + item_spread**2)[item], judges)
    target[~is_shared], target_spread[~is_shared] = standard[ordinary].mean(), standard[ordinary].std()
    mean[is_shared] = _moments(judge, hers, standard, standard**2, judges)[1][is_shared]
    equated = target[judge] + (standard - mean[judge]) * (target_spread * reciprocal(spread))[judge]
    return np.where(odd[judge] & usable, unit * equated.clip(low, high), score), np.flatnonzero(odd)


def _moments(group: Ints, chosen: Flags, values: Floats, squares: Floats, size: int) -> tuple[Ints, Floats, Floats]:
    """Each group's number of chosen values, their mean and their deviation."""
    rows = slice(None) if chosen.all() else chosen
    count = np.bincount(group[rows], minlength=size)
    mean, square = (sums_by(group[rows], terms[rows], size) * reciprocal(count) for terms in (values, squares))
    return count, mean, np.sqrt(np.maximum(square - mean**2, 0))
