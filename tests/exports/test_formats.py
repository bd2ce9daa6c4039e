import io
from datetime import datetime, timedelta
from pathlib import Path

import polars as pl
import pytest
import xlsxwriter

import reva
from reva import RevaError
from reva.reading.dates import days
from reva.reading.formats.bounds import _is_compact
from reva.reading.formats.tables import read_table
from reva.reading.table import Table

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ('Name,About\nx,"' + "a; b;\n" * 50 + '"\ny,z\n', ["Name", "About"], 2),
        ('"Name, in full";About\n"a, b, c";x\n"d, e, f";y\n', ["Name, in full", "About"], 2),
        ("judge,item,tags,more\nj,a,x;y\nj,b,x;y,1\nj,c,x;y,1,\nj,d,x;y,,,\n", ["judge", "item", "tags", "more"], 4),
        ("Round 1, final\nSpring, 2025\njudge;item;score\nj;a;1,5\nj;b;2,5\n", ["judge", "item", "score"], 2),
        ("Name\nAsh, Ann\nBirch, Bo\nCedar, Cy\n", ["Name"], 3),
        ("Scores\nProject,Ann,Bo\nKite,1,2\n", ["Project", "Ann", "Bo"], 1),
    ],
)
def test_the_separator_is_counted_outside_quotes_and_splits_the_header(text, columns, rows):
    table = read_table(text.encode())
    assert (table.columns, len(table)) == (columns, rows)


@pytest.mark.parametrize(
    "text",
    [
        "Oak\nOak\nPear, Oak\nElm, Fir\nAsh, Pear\nFir, Oak, Elm\n",
        "5/17/2015 13:42:49\tAnn\tKite\n5/17/2015 13:44:01\tBo\tLamp\n",
        "Ann,ann@example.org,Kite\nBo,bo@example.org,Lamp\n",
    ],
)
def test_a_first_row_like_those_below_is_no_header(text):
    table = read_table(text.encode())
    assert (table.header, len(table)) == (None, text.count("\n"))


def workbook(cells):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["judge", "item", "score"])
        for row, values in cells.items():
            sheet.write_row(row - 1, 0, values)
    return buffer.getvalue()


def test_far_rows_are_read_under_their_own_numbers():
    table = read_table(workbook({2: ["j", "a", 1], 900_000: ["j", "b", 2]}))
    assert table.frame.rows() == [("j", "a", "1"), ("j", "b", "2")] and table.rows.tolist() == [2, 900_000]


def test_a_formula_that_was_never_worked_out_is_neither_blank_nor_zero():
    for data in (CASES / "x-nocache.xlsx", workbook({2: ["j", "a", "=1+2"], 3: ["j", "b", "=2+2"]})):
        with pytest.raises(RevaError, match="formula with no saved value"):
            reva.read(data)
    assert len(reva.read(CASES / "x-nocache.xlsx", criteria=["Impact", "Design"]).score) == 6


def dates(*cells, **options):
    moments = days(pl.Series(cells), **options) * 86_400
    return [datetime(1970, 1, 1) + timedelta(seconds=round(s)) for s in moments]


@pytest.mark.parametrize(
    ("cells", "options", "first"),
    [
        (["23-12-30", "24-01-06", "24-01-13"], {}, "2023-12-30"),
        (["30-12-23", "06-01-24", "13-01-24"], {}, "2023-12-30"),
        (["99-12-30"], {}, "1999-12-30"),
        (["01.02.24", "2024-03-01"], {}, "2024-02-01"),
        (["01-02-03"], {"day_first": False}, "2003-01-02"),
        (["01/02/03 10:30", "2024-01-01"], {"date_format": "%y/%m/%d"}, "2001-02-03 10:30"),
        (["2025/01/01 10:00:00 PM EST"], {}, "2025-01-01 22:00"),
        (["2025/01/01 12:30:00 AM GMT+1"], {}, "2024-12-31 23:30"),
        (["Sunday 3rd September 2023", "Sept. 4, 2023"], {}, "2023-09-03"),
        (["3/13/2021 6:21:39 PM -08:00"], {}, "2021-03-14 02:21:39"),
    ],
)
def test_dates(cells, options, first):
    assert dates(*cells, **options)[0] == datetime.fromisoformat(first)


def test_a_doubtful_year_is_asked_about_and_each_answer_works():
    with pytest.raises(RevaError, match="year first or last") as error:
        Table(pl.DataFrame({"date": ["23-12-24"]})).dates("date")
    offered = [dates("23-12-24", date_format=setting.value)[0] for setting in error.value.note.settings]
    assert offered == [datetime(2024, 12, 23), datetime(2023, 12, 24)]
    with pytest.raises(RevaError, match=r"strftime|does not fit"):
        Table(pl.DataFrame({"date": ["23-12-24"]})).dates("date", date_format="%Q")


def test_a_season_with_the_year_first():
    assert reva.read(CASES / "two_digit_year_first.csv", since="2024-01-01").counts().tolist() == [2, 2]


def test_a_long_sheet_is_not_taken_at_its_word():
    cells = "".join(f'<c r="A{row}"><v>1</v></c>' for row in range(1, 100_002))
    claim = '<dimension ref="A1:A100001"/>'
    assert _is_compact(claim + cells)
    assert not _is_compact(f'{claim}{cells}<c r="XFD2"><v>1</v></c>')
    assert not _is_compact(f'<dimension ref="A1:Z1000000"/>{cells}')
