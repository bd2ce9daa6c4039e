"""Which items the judges disagree about."""

from __future__ import annotations

import numpy as np

from reva.arrays import Flags, Floats
from reva.models.scores.panel import Panel, reciprocal
from reva.numerics.normal import Z90

_SLICE = 1 << 20


def disagreements(panel: Panel, score: Floats, means: Floats, leniency: Floats, noise: float) -> Flags:
    """Items whose scores lie further apart than noise explains, both as given and with leniency taken out.

    So do those whose scores lie at opposite ends of the scale, which a tiny panel would put down to great noise.
    """
    given, corrected, total = np.zeros((3, panel.items))
    for start in range(0, panel.size, _SLICE):
        rows = slice(start, start + _SLICE)
        item = panel.item[rows]
        gap = (score[rows] - means[item]) / noise
        given += np.bincount(item, gap**2, panel.items)
        gap -= leniency[panel.judge[rows]] / noise
        corrected += np.bincount(item, gap**2, panel.items)
        total += np.bincount(item, gap, panel.items)
    degrees = (panel.item_count - 1).clip(1)
    # The 95th percentile of a sample variance (Wilson and Hilferty 1931). With many scores, a slight excess is no news.
    limit = (1 - 2 / (9 * degrees) + Z90 * np.sqrt(2 / (9 * degrees))) ** 3
    unexplained = np.minimum(given, corrected - total**2 * reciprocal(panel.item_count)) / degrees > limit.clip(1.5)
    half_scale = score.max(initial=0) / noise / 2 - score.min(initial=0) / noise / 2
    return np.asarray(unexplained | (np.sqrt(given / degrees) > half_scale))
