"""Each helper for grouped entries against a plain loop."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reva.numerics.grouping import alike, counting, firsts, group_means, members, turns

groups = st.lists(st.integers(0, 4), min_size=1, max_size=20).map(lambda some: np.unique(some, return_inverse=True)[1])


@given(groups)
def test_counting(lengths):
    expected = [(owner, place) for owner, length in enumerate(lengths) for place in range(length)]
    assert list(zip(*counting(lengths), strict=True)) == expected


@given(groups)
def test_turns_members_and_means(group):
    listed, rows = group.tolist(), np.arange(len(group))
    assert turns(group).tolist() == [listed[:row].count(own) for row, own in enumerate(listed)]
    assert turns(group, by=-rows).tolist() == [listed[row + 1 :].count(own) for row, own in enumerate(listed)]
    assert [some.tolist() for some in members(group)] == [rows[group == own].tolist() for own in sorted(set(listed))]
    assert group_means(rows, group) == pytest.approx([rows[group == own].mean() for own in listed])
    assert firsts(np.sort(group)).tolist() == [sorted(listed).index(own) for own in sorted(listed)]


@given(groups)
def test_alike(group):
    keys = list(zip(group // 2, -(group % 2), strict=True))
    order, label = alike(group // 2, -(group % 2))
    assert [keys[row] for row in order] == sorted(keys)
    assert label.tolist() == [sorted(set(keys)).index(key) for key in keys]
