"""What `calibrated` says of the panel as a whole."""

from __future__ import annotations

import numpy as np

from reva.arrays import Floats, Ints
from reva.core.groups import components
from reva.core.notes import Note, Setting
from reva.core.scores import Scores
from reva.core.wording import counted, listed
from reva.models.scores import PanelFit


def notes(scores: Scores, fit: PanelFit, means: Floats, groups: Ints, self_selected: bool) -> list[Note]:
    if scores.score.min() == scores.score.max():
        return [Note("all-equal", "Every score is the same, so nothing tells the items apart.")]
    found, counts = _screened(scores, fit), scores.counts()
    if scores.size == 1:
        return [*found, Note("one-item", "With one item there is nothing to calibrate against.")]
    if counts.max() == 1:
        cause = (
            "No item has two reviews, so the scores cannot show how much is quality and how much is noise. "
            "The intervals assume about half of each; a second review of some items would settle it."
        )
        found.append(Note("single-reviews", cause))
    elif scores.has_repeats:
        found += _prompts(scores, fit)
    else:
        found.append(Note("variance-shares", _spread(fit, scores.anonymous)))
    found += [Note("movement", _movement(fit.quality, means)), *_contrary(scores, fit)]
    if not self_selected and not scores.has_repeats and counts.max() >= 20 * np.median(counts):
        cause = (
            f"Items have from {counts.min():,} to {counts.max():,} scores, and that number is taken to say nothing of "
            "quality. If people chose what to rate, use "
        )
        found.append(Note("uneven-counts", cause, Setting("self_selected", True, of_method=True), "."))
    if groups.any():
        found.append(Note("across-groups", _across_groups(fit, groups)))
    return found


def _screened(scores: Scores, fit: PanelFit) -> list[Note]:
    screened, found = fit.screened, []
    undo = (" If that is wrong, use ", Setting("screen", False, of_method=True), ".")
    for kind, chosen, fate in (
        ("wild-score", screened.wild, "Set aside as far off the panel's scale"),
        ("far-score", screened.pulled_in, "Far off the panel's scale, and counted as only just past its end"),
    ):
        if len(chosen):
            given, items = scores.shown(scores.score[chosen]), scores.items.gather(scores.item[chosen])
            cells = listed([f"{score:g} for {item}" for score, item in zip(given, items, strict=True)], 3)
            cause = f"{fate}: {cells} ({scores.where(chosen)})."
            found.append(Note(kind, cause, *undo, rows=scores.rows(chosen), names=items.unique(maintain_order=True)))
    if len(screened.rescaled):
        names, given = scores.judges.gather(screened.rescaled), scores.score[np.isin(scores.judge, screened.rescaled)]
        cause = (
            f"{counted(len(names), 'judge')} ({listed(names)}) gave scores from {scores.shown(given).min():g} to "
            f"{scores.shown(given).max():g}, which is another scale than the others used. Those scores were given the "
            "others' average and spread."
        )
        found.append(Note("other-scale", cause, *undo, names=names))
    return found


def _prompts(scores: Scores, fit: PanelFit) -> list[Note]:
    assert scores.cluster is not None
    cause = (
        f"The scores are repeated over {counted(len(np.unique(scores.cluster)), 'prompt')}. The ratings "
        "allow for each prompt's difficulty, and the ranges for how an item might do with other prompts and judges."
    )
    found = [Note("repeats", cause + _mostly_chance(fit))]
    anchor = np.zeros(scores.cluster.max() + 1, dtype=np.int32)
    anchor[scores.cluster] = scores.item
    if components(scores.item, anchor[scores.cluster], scores.size).any():
        cause = "Some items share no prompt with the others. They are compared as if the prompts were dealt at random."
        found.append(Note("prompts-apart", cause))
    return found


def _spread(fit: PanelFit, anonymous: bool) -> str:
    parts = (np.array([fit.prior_quality_sd, fit.prior_leniency_sd, fit.prior_noise]) / fit.prior_noise) ** 2
    items, judges = np.rint(100 * parts[:2] / parts.sum())
    leniency = "" if anonymous else f" {judges:.0f}% from some judges being more generous than others,"
    return (
        f"About {items:.0f}% of the spread in the scores comes from real differences between items,{leniency} and "
        f"{max(100 - items - judges, 0):.0f}% is noise: judges differing about the same item.{_mostly_chance(fit)}"
    )


def _mostly_chance(fit: PanelFit) -> str:
    if np.mean((fit.quality_sd / fit.prior_quality_sd) ** 2) <= 0.75:
        return ""
    return " These scores barely tell the items apart, so the order is mostly chance."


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


def _contrary(scores: Scores, fit: PanelFit) -> list[Note]:
    if not 0 < fit.contrary.mean() < 0.4:  # two even camps leave no telling which is the wrong way round
        return []
    names = scores.judges.filter(fit.contrary)
    cause = (
        f"The scores of {counted(len(names), 'judge')} ({listed(names)}) run against everyone else's, and count for "
        "little. Check whether they read the scale the wrong way round."
    )
    return [Note("backwards-judge", cause, names=names)]


def _across_groups(fit: PanelFit, groups: Ints) -> str:
    sizes = np.bincount(groups)
    if len(sizes) == len(fit.leniency):
        return (
            "Where judges share no item, nothing tells a generous judge from a strong batch. So the order follows the "
            "plain means, and the ranges allow for either. Have the judges share some items."
        )
    stages = (fit.screened_mean, fit.quality)
    before, after = ((np.bincount(groups, v - v.mean()) / sizes) / fit.prior_noise for v in stages)
    opening = (
        "To compare groups that never meet, it assumes that their judges differ no more from group to group than "
        "within one"
    )
    if (gaps := before**2 @ sizes) < 1e-12:
        return f"{opening}."
    kept = np.clip(before * after @ sizes / gaps, 0, 1)
    return f"{opening}. So {kept:.0%} of the gap between groups' averages is kept, and the rest put down to the draw."
