"""Whether items do better in some clusters of votes, such as prompts, than in others."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from reva.arrays import Floats
from reva.models.comparisons.votes import Nodes, Votes
from reva.numerics.graph import distinct

_EVIDENCE = 1.0  # Standard errors. Effects that the test misses are too small to widen an interval by much.
_LEAST_RIDGE = 0.25  # To start from, since an estimate by moments may be far off.


class Cells(NamedTuple):
    nodes: Nodes
    ridge: float


def find_cells(votes: Votes, residual: Floats, variance: Floats) -> Cells | None:
    """A node for each item in each cluster where it has several votes, if residuals there agree (Lin 1997).

    Each vote's `residual` and its `variance` come from the fit without clusters. `ridge` is a first estimate of the
    precision of the cells' own effects.
    """
    assert votes.cluster is not None
    clusters, item = int(votes.cluster.max()) + 1, np.append(votes.a, votes.b)
    keys, cell = distinct(item.astype(np.int64) * clusters + np.tile(votes.cluster, 2), votes.size * clusters)
    owner, games = keys // clusters, np.tile(votes.games, 2)
    repeated = np.bincount(cell, games) > 1
    # An item that is only seen in one cluster has nothing to tell its effect there from its strength.
    modelled = repeated & (np.bincount(owner) > 1)[owner]
    if not modelled.any():
        return None

    score = np.bincount(cell, games * np.append(residual, -residual))
    information, alone = (np.bincount(cell, games * np.tile(each, 2)) for each in (variance, residual**2))
    squares = np.bincount(cell, games * np.tile(variance**2, 2))
    share: Floats = information / np.bincount(owner, information).clip(1e-300)[owner]
    # Products of different votes' residuals, which average 0 but for what the item's strength absorbs.
    products = (score**2 - alone + information * share)[modelled].sum()
    pairs = ((information**2 - squares) * (1 - share))[modelled].sum()
    if pairs <= 0 or products <= _EVIDENCE * np.sqrt(2 * pairs):
        return None
    node = np.where(modelled, votes.size + np.cumsum(modelled) - 1, owner)[cell]
    nodes = Nodes(node[: len(residual)], node[len(residual) :], owner[modelled])
    return Cells(nodes, max(float(pairs / products), _LEAST_RIDGE))
