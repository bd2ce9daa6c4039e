"""Least squares for a sum of effects, one for each level of a few crossed factors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from reva.arrays import Floats, Ints
from reva.numerics.conjugate_gradients import conjugate_gradients


def additive_effects(
    factors: Sequence[Ints], values: Floats, weight: Floats | float = 1.0, penalties: Sequence[float] | None = None
) -> list[Floats]:
    """Each factor's effects. A factor's penalty, 1 / the variance of its effects, shrinks them towards 0."""
    sizes = [int(codes.max()) + 1 for codes in factors]
    ends, penalty = np.cumsum(sizes)[:-1], np.repeat(penalties or [0.0] * len(factors), sizes)

    def sums(terms: Floats) -> Floats:
        weighted = weight * terms
        return np.concatenate([np.bincount(codes, weighted) for codes in factors])

    def times(effects: Floats) -> Floats:
        fitted = np.sum([part[codes] for part, codes in zip(np.split(effects, ends), factors, strict=True)], axis=0)
        return np.asarray(sums(fitted) + penalty * effects)

    diagonal = np.maximum(sums(np.ones(len(values))) + penalty, 1e-300)
    effects, _ = conjugate_gradients(
        times, sums(values), lambda residual: residual / diagonal, limit=300, relative=1e-9
    )
    return np.split(effects, ends)


def cells(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the pairs that occur. Gives each entry's pair, then each pair's first and second."""
    width = int(second.max()) + 1
    pairs, cell = np.unique(first.astype(np.int64) * width + second, return_inverse=True)
    return cell, pairs // width, pairs % width
