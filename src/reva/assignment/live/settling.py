"""Whether more judging is unlikely to change a shortlist."""

from __future__ import annotations

import numpy as np

from reva.models.posterior import Posterior

SETTLED = 0.25  # items expected to be on the shortlist by mistake
_LOG_ODDS = 7.0  # against coin tosses passing for judgment: about 1,000 to 1, since one looks after every answer


def expected_misses(posterior: Posterior, top: int) -> float:
    """How many of the best-rated `top` are expected not to belong there."""
    return float((1 - posterior.chance(top)[np.argsort(-posterior.mean)[:top]]).sum())


def is_settled(posterior: Posterior, top: int) -> bool:
    return top >= len(posterior) or (_beyond_chance(posterior) and expected_misses(posterior, top) < SETTLED)


def _beyond_chance(posterior: Posterior) -> bool:
    """Whether all ratings together, or one alone, stand out from noise. The first bound is Laurent and Massart's."""
    squares, size = (
        (posterior.mean - posterior.mean.mean()) ** 2 / posterior.lead_variance().clip(1e-300),
        len(posterior),
    )
    together = squares.sum() > size + 2 * np.sqrt(size * _LOG_ODDS) + 2 * _LOG_ODDS
    return bool(together or squares.max() > 2 * (np.log(size) + _LOG_ODDS))
