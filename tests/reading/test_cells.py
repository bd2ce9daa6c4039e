from datetime import date

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from reva import RevaError
from reva.core.groups import components
from reva.reading.table import Table


def column(*cells):
    return Table(pl.DataFrame({"x": cells}, schema={"x": pl.String}), "f.csv")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *[("6: Weak Accept", 6), ("+2", 2), ("\u22122", -2), ("2 (accept)", 2), ("4 - Good", 4), ("3. Fair", 3)],
        *[("4/5", 4), ("80%", 80), ("4 stars", 4), (" 3,5 ", 3.5), ("1,234.5", 1234.5), ("1.234,5", 1234.5)],
        *[("1\u00a0234,5", 1234.5), ("\uff13", 3), ("0,125", 0.125), ("1e2", 100), ("8: Top 50% of papers", 8)],
    ],
)
def test_numbers_as_people_type_them(cell, value):
    np.testing.assert_array_equal(column(cell, "N/A", "-", None).numbers("x"), [value, np.nan, np.nan, np.nan])


@pytest.mark.parametrize(
    "cell", ["3-4", "3 or 4", "about 3", "inf", "1,234", "3..5", "B+", "2024-01-05", "3:30", "3 1/2"]
)
def test_a_doubtful_number_names_its_row(cell):
    with pytest.raises(RevaError, match=r"f\.csv, row 2"):
        column("1", cell).numbers("x")


def test_other_cells_settle_the_decimal_mark_and_the_scale():
    assert column("1,234", "2,5").numbers("x").tolist() == [1.234, 2.5]
    assert column("1,234", "2.5").numbers("x").tolist() == [1234, 2.5]
    with pytest.raises(RevaError, match="out of 10"):
        column("4/5", "8/10").numbers("x")


@pytest.mark.parametrize(
    "cell",
    [
        *["2024-03-14", "14/03/2024", "3/14/24", "14.03.2024", "2024/3/14", "14 March 2024", "Thu, Mar 14, 2024"],
        *["20240314", "45365", "1710374400", "2024-03-14T01:00:00+01:00", "3/14/2024 12:00 AM", "14-Mar-24"],
    ],
)
def test_dates_as_people_type_them(cell):
    assert column(cell).dates("x")[0] == (date(2024, 3, 14) - date(1970, 1, 1)).days


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(RevaError, match="day first or month first"):
        column("01/02/2024").dates("x")
    assert column("01/02/2024", "13/02/2024").dates("x")[0] == column("01/02/2024").dates("x", day_first=True)[0]


@given(st.lists(st.text("0123456789 .,:/-+%'()eTZmar", max_size=14), min_size=1, max_size=4))
def test_only_reva_error_escapes_the_cell_parsers(cells):
    for parse in (Table.numbers, Table.dates, Table.flags):
        try:
            assert len(parse(column(*cells), "x")) == len(cells)
        except RevaError as error:
            assert "row" in str(error)


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(0, 19)), min_size=1, max_size=25))
def test_components_match_scipy(edges):
    first, second = np.array(edges).T
    expected = connected_components(coo_array((np.ones(len(edges)), (first, second)), (20, 20)), directed=False)[1]
    assert components(first, second, 20).tolist() == expected.tolist()
