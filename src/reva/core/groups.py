"""Who is linked to whom, and what to say when some are not."""

from __future__ import annotations

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed

_BLOCK = 1 << 16


def components(first: Ints, second: Ints, size: int) -> Ints:
    """Label nodes 0 to size - 1 by connected group, numbered by their lowest node, given the edges."""
    root: Ints = np.arange(size, dtype=np.int32)
    block = max(_BLOCK, 4 * size)
    for start in range(0, len(first), block):
        root = _joined(root, first[start : start + block], second[start : start + block])
        if not root.any():  # all one group: the other edges can add nothing
            break
    return (np.cumsum(root == np.arange(size), dtype=np.int32) - 1)[root]


def _joined(root: Ints, first: Ints, second: Ints) -> Ints:
    """Hooking and pointer jumping, which needs no sparse matrix and no import of scipy."""
    while True:
        first, second = root[first], root[second]
        apart = first != second
        if not apart.any():
            return root
        first, second = first[apart], second[apart]
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(above := root[root], root):
            root = above


def groups_note(labels: Ints, items: pl.Series, link: str) -> Note | None:
    """The warning for groups that never meet; `link` is what they lack, such as `share no judge`."""
    sizes = np.bincount(labels)
    if len(sizes) < 2:
        return None
    largest = np.argsort(-sizes, kind="stable")[:4]
    shown = [f"[{listed(items.filter(labels == group), 3)}]" for group in largest]
    more = f" and {counted(len(sizes) - len(shown), 'more group')}" if len(sizes) > len(shown) else ""
    return Note(
        "groups-apart",
        f"The items fall into {len(sizes):,} groups that never meet (they {link}): {', '.join(shown)}{more}. "
        "The order within a group rests on the data; the order across groups rests on an assumption. "
        "Link them, or rank each on its own with ",
        Setting("within"),
        ".",
    )
