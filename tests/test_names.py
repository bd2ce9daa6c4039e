import numpy as np
import polars as pl

from reva.core import names


def test_a_long_column_of_few_names_is_encoded_as_a_short_one(monkeypatch):
    random = np.random.default_rng(0)
    cells = pl.Series([*(f"team {n}" for n in range(12)), "Team 1 ", "", None]).gather(random.integers(15, size=3000))
    cells = cells.scatter([7, 2001], ["rare", "rarer"])
    plain = names.encode(cells, cells.reverse())
    for name, value in {"_SAMPLE": 64, "_SLOTS": 16, "_BLOCK": 100}.items():
        monkeypatch.setattr(names, name, value)
    assert len(names._shortened(cells)[0]) < 2000
    hashed = names.encode(cells, cells.reverse())
    assert (hashed.names.to_list(), hashed.notes) == (plain.names.to_list(), plain.notes)
    np.testing.assert_array_equal(hashed.codes, plain.codes)
