"""Whether more judging is unlikely to change a shortlist."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from reva.assignment.live.fitting import Fit
from reva.assignment.live.stakes import Rivals
from reva.assignment.reasons import in_track
from reva.core.notes import Note
from reva.models.posterior import Posterior

SETTLED = 0.25  # items expected to be on the shortlist by mistake
_LOG_ODDS = 7.0  # against coin tosses passing for judgment: about 1,000 to 1, since one looks after every answer


def expected_misses(posterior: Posterior, top: int) -> float:
    """How many of the best-rated `top` are expected not to belong there."""
    return float((1 - posterior.chance(top)[np.argsort(-posterior.mean)[:top]]).sum())


def is_settled(posterior: Posterior, top: int) -> bool:
    return top >= len(posterior) or (_beyond_chance(posterior) and expected_misses(posterior, top) < SETTLED)


def verdict(fit: Fit, contests: Sequence[Rivals], floor_met: bool, notes: list[Note]) -> dict[str, Any]:
    """With cuts: how many of the shortlisted are expected not to belong there, and whether that is settled."""
    found = [
        (rivals, fit.posterior.take(np.flatnonzero(np.isin(fit.items, rivals.members))), rivals.top)
        for rivals in contests
        if rivals.top is not None
    ]
    if not found or any(len(posterior) < len(rivals.members) for rivals, posterior, _ in found):
        return {}
    misses = [expected_misses(posterior, top) for _, posterior, top in found]
    settled = [floor_met and is_settled(posterior, top) for _, posterior, top in found]
    for (rivals, posterior, top), missed in compress(zip(found, misses, strict=True), settled):
        notes.append(settled_note(missed, min(top, len(posterior)), rivals.track))
    return {"expected_misses": sum(misses), "settled": all(settled)}


def settled_note(misses: float, places: int, track: str | None) -> Note:
    return Note(
        "settled",
        f"More reviews are unlikely to change the shortlist{in_track(track)}: "
        f"{misses:.2f} of its {places:,} are expected not to belong there.",
    )


def _beyond_chance(posterior: Posterior) -> bool:
    """Whether all ratings together, or one alone, stand out from noise. The first bound is Laurent and Massart's."""
    precision, size = 1 / posterior.lead_variance().clip(1e-150), len(posterior)
    squares = (posterior.mean - np.average(posterior.mean, weights=precision)) ** 2 * precision
    together = squares.sum() > size + 2 * np.sqrt(size * _LOG_ODDS) + 2 * _LOG_ODDS
    return bool(together or squares.max() > 2 * (np.log(size) + _LOG_ODDS))
