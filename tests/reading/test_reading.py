import bz2
import gzip
import io
import lzma
import zipfile

import openpyxl
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reva
from reva import RevaError
from reva.reading.formats.tables import read_table

TEXT = "judge,item,score\np,Café été,4.5\np,Über,3\nq,Café été,4\nq,Über,1\n"
FRAME = pl.read_csv(TEXT.encode())
ROWS = [FRAME.columns, *FRAME.rows()]


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def zipped(data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("scores.csv", data)
    return buffer.getvalue()


def parquet():
    buffer = io.BytesIO()
    FRAME.write_parquet(buffer)
    return buffer.getvalue()


FORMS = {
    "tabs": TEXT.replace(",", "\t"),
    "semicolons and decimal commas": TEXT.replace(",", ";").replace(".", ","),
    "declared separator": "sep=|\n" + TEXT.replace(",", "|"),
    "spaces and quotes": TEXT.replace(",", ", ").replace("Über", '"Über"'),
    "title": "Spring round, final scores\n\n" + TEXT,
    "blank rows and columns": ",,,\n" + "".join(f",{line},\n\n" for line in TEXT.splitlines()),
    "old line ends": TEXT.replace("\n", "\r"),
    "capitals": TEXT.replace("judge,item,score", "JUDGE ,Item, Score"),
    "json lines": FRAME.write_ndjson(),
    "json": FRAME.write_json(),
    **{encoding: TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")},
    **{pack.__name__: pack.compress(TEXT.encode()) for pack in (gzip, bz2, lzma)},
    "zip": zipped(TEXT),
    "parquet": parquet(),
    "xlsx": workbook(about=[["Read me"]], data=[["Title"], [], *[[None, *row] for row in ROWS]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(form, tmp_path):
    path = tmp_path / "scores [final]"
    path.write_bytes(FORMS[form].encode() if isinstance(FORMS[form], str) else FORMS[form])
    assert reva.read(path).table.rows() == FRAME.rows()


def test_a_stray_quote_is_text():
    assert reva.read(b'judge,item,score\np,5" disk,1\np,8" disk,2').items.to_list() == ['5" disk', '8" disk']


def test_errors_give_the_row_that_the_user_sees():
    rows = [["Title"], [], ["judge", "item", "score"], ["p", "a", 1], [], ["p", "b", "good"]]
    for data in (workbook(data=rows), "\n".join(",".join(map(str, row)) for row in rows).encode()):
        with pytest.raises(RevaError, match="f, row 6: 'good'"):
            reva.read(data, name="f")


def test_two_like_sheets_are_a_doubt():
    data = workbook(spring=ROWS, autumn=ROWS[:3])
    with pytest.raises(RevaError, match="sheet="):
        reva.read(data)
    assert len(reva.read(data, sheet="Autumn").score) == 2


def test_a_file_that_unpacks_past_the_limit_is_refused():
    for pack in (gzip.compress, zipped):
        with pytest.raises(RevaError, match="limit of 1 MB"):
            read_table(pack(b"0" * 2**21), most_bytes=2**20)


def test_hotcrp():
    text = "paper,title,review,reviewername,email,OveMer,RevExp\n"
    text += "1,One,1A,R,r1@example.org,4,2\n1,One,1B,R,r2@example.org,2,3"
    ranking = reva.rank(reva.read(text.encode()), "mean")
    assert ranking.table.select("item", "title", "rating", "count").rows() == [("1", "One", 3, 2)]


def test_easychair():
    text = (
        "\ufeff#,submission #,member #,member name,number,version,text,scores,total score,reviewer first name,"
        "reviewer last name,reviewer email,reviewer person #,date,time,attachment?\n"
        '1,7,1,M1,1,2,"Good,\nmostly","Overall evaluation: -2\nReviewer\'s confidence: 4",-2,,,,,2026-01-02,10:00,no\n'
        '1,7,1,M1,1,1,Draft,"Overall evaluation: 1\nReviewer\'s confidence: 4",1,,,,,2026-01-01,10:00,no\n'
        '2,7,2,M2,2,1,Fine,"Overall evaluation: 3\nReviewer\'s confidence: 2",3,Sub,One,,9,2026-01-02,10:00,no\n'
    )
    assert set(reva.read(text.encode()).table.rows()) == {("M1", "7", -2), ("Sub One", "7", 3)}
    assert sorted(reva.read(text.encode(), weight="reviewer's confidence").weight * 3) == [2, 4]


@pytest.mark.parametrize(("head", "separator"), [("", "\t"), ("", "::"), ("userId,movieId,rating,timestamp\n", ",")])
def test_movielens(head, separator):
    text = head + "1,20,3.5,900000001\n2,20,5,900000002\n".replace(",", separator)
    assert reva.read(text.encode()).table.rows() == [("1", "20", 3.5), ("2", "20", 5)]


PIECES = [
    "judge",
    "item",
    "score",
    "rank",
    "a",
    "b",
    "winner",
    "criterion",
    "Total",
    "x",
    "1",
    "2.5",
    "",
    " ",
    '"',
    "#",
]
tables = st.lists(st.lists(st.sampled_from(PIECES), max_size=5).map(",".join), max_size=6).map("\n".join)


@st.composite
def damaged(draw):
    data = draw(st.sampled_from(list(FORMS.values())))
    data = data.encode() if isinstance(data, str) else data
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(st.binary(max_size=3)) + data[at + draw(st.integers(0, 9)) :]


@settings(max_examples=400)
@given(tables.map(str.encode) | tables.map(lambda rows: f"judge,item,score\n{rows}".encode()) | damaged() | st.binary())
def test_only_reva_error_escapes(data):
    try:
        assert reva.read(data).size > 0
    except RevaError as error:
        assert str(error)
