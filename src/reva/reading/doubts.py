"""Values that cannot be scores as written: codes, zeros for blanks, and judges or criteria on other scales."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed, quoted
from reva.reading.choices import DoubtError
from reva.reading.table import Table

_CODES = (-9999, -999, -99, -98, -88, -9, -8, -1, 9, 77, 88, 97, 98, 99, 777, 888, 998, 999, 9999, 99999)
_TOPS = np.array([1, 5, 10, 20, 50, *(step * 10.0**power for power in range(2, 101) for step in (1, 2, 5))])
_ENOUGH = 200_000  # scores, from which any of these habits shows
_SURE = 2.5  # standard errors. Real zeros are expected well on the other side of 0.
_AS_WRITTEN = {"Every value is a score as it stands.": {"as_written": True}}
Rows = Callable[[Flags], Ints]


def thinned(values: Floats) -> slice:
    return slice(None, None, len(values) // _ENOUGH + 1)


def check_codes(table: Table, values: Floats, rows: Rows) -> None:
    """Stop at a 99 among marks out of 10. `rows` turns a choice of values into their positions in the table."""
    sample = values[thinned(values)]
    kinds, counts = np.unique(sample[~np.isnan(sample)], return_counts=True)
    is_usual = np.isin(kinds, _CODES)
    suspects = [is_usual & (kinds != 9) & (kinds != -1), is_usual & (kinds != 9), is_usual]
    suspects += [(kinds == end) & (counts >= max(3, 0.02 * len(sample))) for end in (*kinds[-1:], *kinds[:1])]
    for suspect in suspects:
        rest, size = kinds[~suspect], counts[~suspect].sum()
        if len(rest) < 2 or size < 4:
            continue
        gap, span = np.maximum(kinds - rest[-1], rest[0] - kinds), max(rest[-1] - rest[0], 4)
        is_far = gap > np.where(is_usual, 2, 4) * span
        if size >= 20 and rest[0] >= 0 and len(rest) > 3:  # Small codes show only against a well-filled scale.
            is_heaped = counts > 2 + 3 * counts[~suspect & (kinds <= rest[0] + span / 20)].sum()
            is_apart = (gap >= 2) & (len(rest) <= 11)
            is_far |= (kinds == 9) & (gap >= 4) | is_usual & (kinds < 0) & (is_apart | is_heaped)
        is_far &= ~is_usual | (kinds < 0) | (kinds > rest[-1])  # A 9 or a 99 below the others is merely low.
        if len(codes := [f"{code:g}" for code in kinds[suspect & is_far]]):
            chosen = rows(np.isin(values, kinds[suspect & is_far]))
            cause = (
                f"{listed(codes)} ({table.where(chosen)}) is far from the other scores, which run from {rest[0]:g} to "
                f"{rest[-1]:g}. Does it mean not scored?"
            )
            raise _missing(table, cause, codes, "code")


def check_zeros(table: Table, values: Floats, cells: int, is_grid: bool) -> None:
    """Stop where zeros seem to fill the blanks: few of the `cells` are blank, and few marks are near zero."""
    sample = values[thinned(values)]
    zeros, rest = int((sample == 0).sum()), sample[sample != 0]
    if len(values) < 0.9 * cells or zeros < max(3 - is_grid, 0.05 * len(sample)) or not len(rest) or rest.min() < 0:
        return
    near = int((rest <= max(rest.max() / 4, 1)).sum())
    if len(np.unique(rest)) > 2 and (zeros > 3 * near if is_grid else not near):
        cause = f"{zeros / len(sample):.0%} of the scores are 0, and the others start at {rest.min():g}."
        raise _missing(table, f"{cause} Does 0 mean not scored?", ["0"], "zeros")


def check_stray_zeros(table: Table, item: Ints, judge: Ints, score: Floats) -> None:
    """Stop where a heap of zeros falls anywhere. A real 0 goes with a weak item or a harsh judge, as low marks do."""
    item, judge, score = item[:_ENOUGH], judge[:_ENOUGH], score[:_ENOUGH]
    is_zero = score == 0
    if (zeros := int(is_zero.sum())) < max(8, 0.05 * len(score)) or zeros > len(score) / 2 or score.min() < 0:
        return
    marks = score[~is_zero]
    if marks.max() < 5 or zeros <= 2 * (marks <= max(marks.max() / 10, 1)).sum() + 2:
        return
    # What the other marks of its item and of its judge foretell for each score, as a lead over the average. An item
    # with nothing but zeros is a weak one.
    lead, foretold = np.where(is_zero, 0, score - marks.mean()), np.zeros(len(score))
    for group in (item, judge):
        others = np.bincount(group, ~is_zero)[group] - ~is_zero
        alone = np.where(np.bincount(group)[group] > 1, marks.min() - marks.mean(), 0)
        foretold += np.where(others, (np.bincount(group, lead)[group] - lead) / np.maximum(others, 1), alone)
    of_zeros = foretold[is_zero].mean()
    of_lowest = foretold[~is_zero][np.argsort(marks, kind="stable")[:zeros]].mean()
    if of_zeros > of_lowest / 2 and of_zeros - of_lowest > _SURE * foretold[~is_zero].std() * np.sqrt(2 / zeros):
        cause = f"{zeros / len(score):.0%} of the scores are 0, and other judges did not mark those items low."
        raise _missing(table, f"{cause} Does 0 mean not scored?", ["0"], "zeros")


def _missing(table: Table, cause: str, codes: list[str], kind: str) -> DoubtError:
    ways = {f"{listed(codes)} means not scored.": {"missing": [*table.missing_codes, *codes]}}
    return DoubtError(table.error(None, cause, kind=kind).note, {**ways, **_AS_WRITTEN})


def scale_top(highest: Floats) -> Floats:
    """The round number at which a scale that reaches so high most likely ends."""
    return np.asarray(_TOPS[np.minimum(np.searchsorted(_TOPS, highest), len(_TOPS) - 1)])


def judge_factors(judge: Ints, score: Floats, size: int) -> Floats:
    """For each judge, what brings their scores to the scale of most judges; 1 for those who use it."""
    thin, factors = thinned(score), np.ones(size)
    marks = np.abs(score[thin])
    if size < 2 or marks.max() <= 12:
        return factors
    value = pl.col("mark")
    frame = pl.DataFrame({"judge": judge[thin], "mark": marks}).group_by("judge")
    found = frame.agg(
        low=value.quantile(0.25, "lower"), middle=value.quantile(0.5, "lower"), top=value.max(), n=pl.len()
    )
    who, low, middle, top, count = (column.to_numpy() for column in found)
    usual_top = float(np.quantile(top, 0.5, method="lower"))
    is_above = (middle > 2.5 * max(usual_top, 5)) & (count >= 2)
    is_below = (top <= 20) & (2 * top < np.median(low)) & (usual_top > 40) & (count >= 3)
    # A lenient judge of strong items, or a harsh one of weak items, still overlaps with the others.
    if len(rest := marks[np.isin(judge[thin], who[~is_above & ~is_below])]):
        least, most = np.quantile(rest, [0.01, 0.99])
        is_above &= (middle > 2 * most) & (top > 3 * most)
        is_below &= 1.5 * top < least
    if (odd := is_above | is_below).any() and not odd.all():
        factors[who[odd]] = scale_top(np.quantile(top[~odd], 0.75, method="lower")) / scale_top(top[odd])
    return factors


def other_scale(
    table: Table, names: pl.Series, odd: Flags, judge: Ints, score: Floats, columns: list[str]
) -> DoubtError:
    """`columns` are those of the odd judges, where each has one."""
    theirs, others, who = score[odd[judge]], score[~odd[judge]], quoted(names.filter(odd))
    cause = (
        f"the scores of {who} run from {theirs.min():g} to {theirs.max():g}, and the other judges' from "
        f"{others.min():g} to {others.max():g}."
    )
    ways: dict[str, dict[str, object]] = {}
    if columns:
        ways[f"{who}: no judge, and left out."] = {"ignore": [*sorted(table.hidden), *columns]}
    ways[f"{who}: on another scale, and brought to the others'."] = {"rescale": True}
    ways["All scores are on one scale as they stand."] = {"rescale": False}
    return DoubtError(Note("other-scale", table.error(None, cause).note, names=names.filter(odd)), ways)


def criterion_tops(columns: list[Floats]) -> Floats | None:
    """Where each criterion's scale ends, or None if they share one."""
    marks = [column[~np.isnan(column)] for column in columns]
    highest = np.array([np.abs(own).max(initial=0) for own in marks])
    is_fraction = np.array([(own % 1 != 0).any() for own in marks]) & (highest <= 1)
    tops = scale_top(np.where(is_fraction, 1, np.maximum(highest, 5)))
    reach = np.where(is_fraction, 1, np.maximum(highest, 5))[highest > 0]
    # A few marks may all fall in the lower half of a scale.
    is_apart = len(reach) and reach.max() >= (2 if min(map(len, marks)) >= 20 else 3) * reach.min()
    return np.where(highest > 0, np.where(highest % 5 == 0, highest, tops), tops.max()) if is_apart else None


def slips(table: Table, score: Floats, rows: Rows) -> list[Note]:
    """A 44 on a five-point scale is a slip of the finger."""
    sample = np.sort(score[thinned(score)])
    trim = len(sample) // 20 + 1
    if len(sample) < 10 or (low := sample[trim]) == (high := sample[-1 - trim]):
        return []
    stray = (score > high + 3 * (high - low)) | (score < low - 3 * (high - low))
    if not stray.any():
        return []
    chosen, values = rows(stray), listed([f"{value:g}" for value in np.unique(score[stray])[:4]], 3)
    said = (
        f"Check {table.where(chosen)} for a typing slip: {values} is far from the other scores, which mostly run from "
        f"{low:g} to {high:g}."
    )
    return [table.note("slip", chosen, said)]


def rescaled_note(names: pl.Series, factors: Floats) -> Note:
    odd = factors != 1
    how = listed([f"{name} by {factor:g}" for name, factor in zip(names.filter(odd), factors[odd], strict=True)])
    said = f"To bring {counted(int(odd.sum()), 'judge')} to the others' scale, the scores were multiplied: {how}. "
    return Note("rescaled", said, Setting("rescale", False), " leaves them.", names=names.filter(odd))
