"""What `calibrated` says of the panel as a whole."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.notes import Note
from reva.core.scores import Scores
from reva.core.wording import counted, listed
from reva.models.scores import PanelFit


def notes(scores: Scores, fit: PanelFit, means: Floats, counts: Ints, groups: Ints, self_selected: bool) -> list[str]:
    if scores.score.min() == scores.score.max():
        return ["Every score is the same, so nothing tells the items apart."]
    if scores.size == 1:
        return ["With one item there is nothing to calibrate against."]
    if counts.max() == 1:
        found: list[str] = [
            "No item has two reviews, so the scores cannot show how much is quality and how much is noise. "
            "The intervals assume about half of each; a second review of some items would settle it."
        ]
    else:
        found = [Note("variance-shares", _spread(fit))]
    found += [Note("movement", _movement(fit.quality, means)), *_contrary(scores, fit)]
    if not self_selected and counts.max() >= 20 * np.median(counts):
        found.append(
            f"Items have from {counts.min():,} to {counts.max():,} scores, and that number is taken to say nothing of "
            "quality. If people chose what to rate, use --set self_selected=true."
        )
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
    typical = counted(int(np.ceil(np.median(moved[moved > 0]))), "place")
    return f"Calibrating {extent}: half of them by {typical} or less, and {furthest}."


def _places(values: Floats) -> tuple[Ints, Ints]:
    """The first and last position of each value's tie."""
    rounded = np.round((values - values.min()) / (np.ptp(values) or 1), 9)
    _, tie, sizes = np.unique(rounded, return_inverse=True, return_counts=True)
    last = np.cumsum(sizes)
    return (last - sizes + 1)[tie], last[tie]


def _contrary(scores: Scores, fit: PanelFit) -> list[str]:
    if not 0 < fit.contrary.mean() < 0.4:  # two even camps leave no telling which is the wrong way round
        return []
    names = scores.judges.filter(fit.contrary)
    return [
        f"The scores of {counted(len(names), 'judge')} ({listed(names)}) run against everyone else's, and count for "
        "little. Check whether they read the scale the wrong way round."
    ]


def _across_groups(fit: PanelFit, means: Floats, groups: Ints) -> str:
    sizes = np.bincount(groups)
    before, after = ((np.bincount(groups, v - v.mean()) / sizes) / fit.prior_noise for v in (means, fit.quality))
    if len(sizes) == len(fit.leniency):
        opening = "To compare judges who share no item, it assumes that their items were dealt at random"
    else:
        opening = (
            "To compare groups that never meet, it assumes that their judges differ no more from group to group than "
            "within one"
        )
    if (gaps := before**2 @ sizes) < 1e-12:
        return f"{opening}."
    kept = np.clip(before * after @ sizes / gaps, 0, 1)
    return f"{opening}. So {kept:.0%} of the gap between groups' averages is kept, and the rest put down to the draw."
