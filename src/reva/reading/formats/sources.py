"""From a path, a stream or bytes to the bytes inside, and from those to text."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import os
import sys
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from reva.core.errors import RevaError
from reva.core.notes import Note, Part, Setting
from reva.core.wording import quoted, suggestion
from reva.reading.formats.cells import check_filling, filled_share

Source = str | os.PathLike[str] | bytes | IO[bytes] | IO[str]

MOST_BYTES = 1 << 30
PARQUET = b"PAR1"
_ENCODING = Setting("encoding")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OPENERS: dict[tuple[bytes, ...], Any] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\x00",): lzma.open,
}
# What spreadsheets save in. Left to choose among all encodings, the guess for a few accents is usually wrong.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]


@dataclass(frozen=True)
class Content:
    """A file's unpacked bytes. A Parquet file on disk is left there: `data` is only its mark, and `path` is set."""

    name: str
    data: bytes
    path: Path | None = None

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((_ZIP, _OLD_EXCEL))

    def text(self, encoding: str | None = None) -> tuple[str, tuple[Note, ...]]:
        """The text, with a note where its encoding was a guess."""
        check_filling(len(self.data) / 2, len(self.data) * filled_share(self.data), self.name)
        matches = charset_normalizer.from_bytes(
            self.data, cp_isolation=[encoding] if encoding else _ENCODINGS, threshold=99, preemptive_behaviour=False
        )
        # Its own favourite can be another encoding even for valid UTF-8.
        match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
        if match is None:
            way_out: list[Part] = (
                [f"It is not {encoding}."] if encoding else ["Save it as CSV in UTF-8, or give ", _ENCODING, "."]
            )
            raise RevaError(f"{self.name} is not a table or text in a known encoding. ", *way_out, kind="encoding")
        is_sure = encoding or match.encoding.startswith("utf")
        said = f"The file is not UTF-8 and was read as {match.encoding}. If names look wrong, give "
        note = Note("encoding-guessed", said, _ENCODING, ".")
        return str(match).removeprefix("\ufeff"), () if is_sure else (note,)


def load(source: Source, name: str | None = None, most_bytes: int = MOST_BYTES) -> Content:
    """`-` is standard input. `most_bytes` limits the size once unpacked."""
    if isinstance(source, str | os.PathLike):
        if source == "-":
            return load(sys.stdin.buffer, name or "standard input", most_bytes)
        if "\n" in str(source) or "\0" in str(source):
            raise RevaError("Expected a path, not a file's contents. Pass those as bytes, or in io.StringIO.")
        return _load_path(Path(source).expanduser(), name, most_bytes)
    if not isinstance(source, bytes) and not hasattr(source, "read"):
        raise RevaError(f"Expected a path or an open file, not {type(source).__name__}. Scores(frame) takes a frame.")
    name = name or Path(str(getattr(source, "name", "the data"))).name
    data = source if isinstance(source, bytes) else source.read(most_bytes + 1)
    return Content(name, _unpacked(data.encode() if isinstance(data, str) else data, name, most_bytes))


def _load_path(path: Path, name: str | None, most_bytes: int) -> Content:
    try:
        with path.open("rb") as file:
            if path.is_file() and file.peek(4)[:4] == PARQUET:
                return Content(name or path.name, PARQUET, path)
            _check_size(path.stat().st_size, path.name, most_bytes)
            return load(file, name or path.name, most_bytes)
    except FileNotFoundError:
        neighbours = [entry.name for entry in path.parent.glob("*")]
        raise RevaError(f"There is no file {path}.{suggestion(path.name, neighbours)}") from None
    except OSError as error:
        raise RevaError(f"Cannot read {path}: {error.strerror}.") from None


def _check_size(size: int, name: str, most_bytes: int) -> None:
    if size > most_bytes:
        raise RevaError(
            f"{name} holds more than the limit of {most_bytes >> 20:,} MB. Save it as Parquet.", kind="too-large"
        )


def _unpacked(data: bytes, name: str, most_bytes: int) -> bytes:
    _check_size(len(data), name, most_bytes)
    try:
        if data.startswith(_ZIP):
            return _unzipped(data, name, most_bytes)
        for marks, opener in _OPENERS.items():
            if data.startswith(marks):
                with opener(io.BytesIO(data)) as file:
                    data = file.read(most_bytes + 1)
                _check_size(len(data), name, most_bytes)
                return _unzipped(data, name, most_bytes) if data.startswith(_ZIP) else data
    except RevaError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise RevaError(f"{name} cannot be unpacked; it may be damaged or cut short ({error}).") from None
    if data.startswith(b"\x28\xb5\x2f\xfd"):
        raise RevaError(f"{name} is packed with zstd. Unpack it first, or pipe it in: zstd -dc {name} | reva rank -")
    return data


def _unzipped(data: bytes, name: str, most_bytes: int) -> bytes:
    """A workbook as it is, or the one file in an archive."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_size(sum(member.file_size for member in archive.infolist()), name, most_bytes)
        if {"[Content_Types].xml", "mimetype"}.intersection(archive.namelist()):
            return data
        members = [member for member in archive.namelist() if not member.endswith("/") and "__MACOSX" not in member]
        if len(members) != 1:
            raise RevaError(f"{name} holds {quoted(members) or 'nothing'}. Unpack it and pass one file.")
        inside = archive.read(members[0])
    if inside.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(inside)) as workbook:
            _check_size(sum(member.file_size for member in workbook.infolist()), name, most_bytes)
    return inside
