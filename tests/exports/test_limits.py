"""Files that could take all memory, read in a process of their own under a cap of 4 GB."""

import gzip
import io
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

import reva
from reva import RevaError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")

ROWS = [["judge", "item", "score"], ["j", "a", 1], ["j", "b", 2], ["k", "a", 2], ["k", "b", 3]]
# One process runs every command, since starting it is the cost.
RUNNER = """
import contextlib, io, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
from reva.cli import main
for line in sys.stdin:
    out, err = io.TextIOWrapper(io.BytesIO()), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), contextlib.suppress(SystemExit):
        main(["rank", line.strip(), "-m", "mean"])
    print(out.tell(), err.getvalue().replace("\\n", " ")[:2000], flush=True)
"""


def workbook(far=(), hidden=(), replaced=None):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        sheet, other = book.add_worksheet(), book.add_worksheet()
        other.hide()
        for at, row in enumerate(ROWS):
            sheet.write_row(at, 0, row)
        for target, cells in ((sheet, far), (other, hidden)):
            for place in cells:
                target.write(*place, "x" * (30_000 if replaced else 1))
    if not replaced:
        return buffer.getvalue()
    with zipfile.ZipFile(buffer) as old:
        parts = {name: old.read(name) for name in old.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    return zipped(parts | {sheet: parts[sheet].replace(b"</sheetData>", replaced + b"</sheetData>")})


def zipped(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def far_ods():
    cell = '<t:table-cell o:value-type="float" o:value="1"/>'
    far = '<t:table-row t:number-rows-repeated="1000000"/>'
    far += f'<t:table-row><t:table-cell t:number-columns-repeated="90"/>{cell}'
    spaces = " ".join(f'xmlns:{n[0]}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table"))
    content = f"<o:document-content {spaces}><t:table><t:table-row>{cell}</t:table-row>{far}</t:table-row></t:table>"
    return zipped(
        {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": content + "</o:document-content>"}
    )


def wide_grid(columns=20_000):
    rows = [["judge", *(f"p{n}" for n in range(columns))]]
    rows += [[f"j{judge}", *(str((n * n + judge) % 7) for n in range(columns))] for judge in range(3)]
    return "\n".join(map(",".join, rows)).encode()


CORNER, READ, REFUSED = (1_048_575, 16_383), "Read 4 scores", "the limit of"
HEAD = "\n".join(",".join(map(str, row)) for row in ROWS).encode()
FILES = {
    "far cell": (lambda: workbook(far=[CORNER]), READ),
    "far cell on a hidden sheet": (lambda: workbook(hidden=[(0, 0), CORNER]), READ),
    "far row with unnamed cells": (
        lambda: workbook(far=[(5, 0)], replaced=b'<row r="1048576">' + b"<c/>" * 16_000 + b"<c><v>1</v></c></row>"),
        REFUSED,
    ),
    "diagonal": (lambda: workbook(far=[(at, at) for at in range(9, 9000)]), REFUSED),
    "shared text": (
        lambda: workbook(far=[(5, 0)], replaced=(b"<row>" + b'<c t="s"><v>7</v></c>' * 100 + b"</row>") * 1500),
        REFUSED,
    ),
    "far cell in ods": (far_ods, REFUSED),
    "500 MB of blank lines": (lambda: gzip.compress(HEAD) + gzip.compress(b"\n" * 5_000_000) * 100, REFUSED),
    "20 MB of blank lines": (lambda: gzip.compress(HEAD) + gzip.compress(b"\n" * 5_000_000) * 4, REFUSED),
    "long name": (
        lambda: HEAD + b"\nj,%s,1" % (b"x" * 30_000) + b"".join(b"\nj,%d,1" % n for n in range(20_000)),
        "Read",
    ),
    "wide grid": (wide_grid, "Read 60,000 scores"),
}


@pytest.fixture(scope="module")
def capped():
    with subprocess.Popen(
        [sys.executable, "-c", RUNNER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as run:
        yield run


@pytest.mark.parametrize("name", FILES)
def test_it_is_read_or_refused(name, capped, tmp_path):
    make, expected = FILES[name]
    (tmp_path / "file").write_bytes(make())
    print(tmp_path / "file", file=capped.stdin, flush=True)
    printed, said = capped.stdout.readline().split(" ", 1)
    assert expected in said and int(printed) < 2_000_000


def test_a_full_standard_output(tmp_path):
    (tmp_path / "s.csv").write_bytes(HEAD)
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [sys.executable, "-m", "reva", "rank", tmp_path / "s.csv", "-m", "mean"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr.splitlines()[1:]) == (
        2,
        ["Error: Cannot write to standard output: No space left on device."],
    )


def test_no_room_for_a_workbook(tmp_path):
    (tmp_path / "s.csv").write_bytes(HEAD + b"".join(b"\nj,%d,1" % n for n in range(500)))
    script = "import resource, reva.cli; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)); reva.cli.main()"
    command = [sys.executable, "-B", "-c", script, "rank", tmp_path / "s.csv", "-m", "mean", "-o", tmp_path / "x.xlsx"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 2 and "Traceback" not in run.stderr and "Cannot build" in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["s.csv"]


def test_a_count_of_twenty_digits():
    with pytest.raises(RevaError, match="at most"):
        reva.assign(["a"], {"j": 1}, min_reviews=10**19)
