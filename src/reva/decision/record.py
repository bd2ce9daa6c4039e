"""The record of a decision: a zip of plain CSV and JSON. docs/models/decisions.md defines the format."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

import numpy as np
import polars as pl

from reva import __version__
from reva.core.errors import RevaError
from reva.core.names import FORMULA
from reva.core.notes import Note, Setting
from reva.core.plain import csv_text, plain
from reva.core.wording import quoted
from reva.decision import observations
from reva.decision.impossible import laid_out
from reva.decision.lottery import Lottery
from reva.decision.options import Rules
from reva.decision.result import Decision, Terms
from reva.ranking.result import Ranking

FORMAT = 1
SUMS, SUMMARY, SOURCES = "SHA256SUMS", "record.json", "inputs/"
MOST_BYTES = 1 << 31
_TYPES: dict[str, Any] = {"text": pl.String, "whole": pl.Int64, "number": pl.Float64, "yes-no": pl.Boolean}


def members(decision: Decision) -> dict[str, bytes]:
    """Every file of the record. The same decision always gives the same bytes."""
    terms, ranking = decision.terms, decision.ranking
    kind, observed = observations.taken_apart(ranking.data, ranking.info.get("grouped_by", ranking.within))
    if ranking.past is not None:
        kind["history"], earlier = observations.taken_apart(ranking.past)
        observed["history"] = earlier["observations"]
    tables = {
        "outcome": decision.table,
        "ranking": ranking.table,
        "estimates": terms.estimates.select(ranking.table["item"], pl.all()),
        "entries": terms.all_attributes,
        **_lottery_tables(terms),
        **observed,
    }
    tables = {name: _simple(table) for name, table in tables.items() if table.width}
    summary = {
        "format": FORMAT,
        "reva": __version__,
        "rules": asdict(terms.rules),
        "announced": terms.announced,
        "draws": decision.info.get("draws", []),
        "reading": {"options": terms.reading, **kind},
        "ranking": {"info": ranking.info, "within": ranking.within, "notes": list(map(_note, ranking.notes))},
        "notes": list(map(_note, terms.notes)),
        "columns": {name: [[c.name, _type(c.dtype)] for c in table] for name, table in tables.items()},
    }
    files = {SUMMARY: json.dumps(plain(summary), indent=1, ensure_ascii=False).encode() + b"\n"}
    files |= {f"{name}.csv": csv_text(table).encode() for name, table in tables.items()}
    files |= {SOURCES + " ".join(PurePath(name).name.split()): data for name, data in terms.sources.items()}
    return files | {SUMS: _sums(files)}


def fingerprint(files: Mapping[str, bytes]) -> str:
    return hashlib.sha256(files[SUMS]).hexdigest()


def packed(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            member = zipfile.ZipInfo(name)  # It bears no time of writing.
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, 3)
    return buffer.getvalue()


def unpacked(data: bytes, name: str) -> dict[str, bytes]:
    """The record's files, if they are all as they were written."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            found = [member for member in archive.infolist() if not member.is_dir()]
            is_too_large = sum(member.file_size for member in found) > MOST_BYTES
            files = {} if is_too_large else {member.filename: archive.read(member) for member in found}
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, OverflowError):
        raise RevaError(f"{name} is not a record of a decision, or it is damaged.", kind="not-a-record") from None
    if is_too_large:
        raise RevaError(f"{name} holds more than the limit of {MOST_BYTES >> 30} GB.", kind="too-large")
    if SUMS not in files and SUMMARY not in files:
        raise RevaError(f"{name} is not a record of a decision.", kind="not-a-record")
    expected = _sums({member: data for member, data in files.items() if member != SUMS})
    if files.get(SUMS) != expected or len(files) < len(found):
        lines = set(files.get(SUMS, expected).splitlines()) ^ set(expected.splitlines())
        changed = sorted({line[66:].decode(errors="replace") for line in lines}) or [SUMS]
        raise RevaError(f"{name} was changed after it was written, in {quoted(changed)}.", kind="changed")
    return files


class Stored:
    """What a record's files hold."""

    def __init__(self, files: Mapping[str, bytes], name: str) -> None:
        self.files, self.summary = files, json.loads(files[SUMMARY])
        if self.summary["format"] > FORMAT:
            cause = f"{name} was written by reva {self.summary['reva']}, in a newer format. Upgrade reva to open it."
            raise RevaError(cause, kind="newer-format")

    def table(self, name: str) -> pl.DataFrame:
        if name not in self.summary["columns"]:
            return pl.DataFrame()
        schema = {column: _TYPES[kind] for column, kind in self.summary["columns"][name]}
        table = pl.read_csv(
            self.files[f"{name}.csv"], has_header=False, skip_rows=1, schema=schema, raise_if_empty=False
        )
        return table.with_columns(pl.selectors.string().str.replace(f"^'{FORMULA}", "$1"))

    def terms(self) -> Terms:
        summary, own = self.summary, self.summary["ranking"]
        reading, past = summary["reading"], None
        data = observations.put_together(reading, *map(self.table, ("observations", "criteria", "comments")))
        if "history" in reading:
            past = observations.put_together(reading["history"], self.table("history"))
        notes = tuple(map(_as_note, own["notes"]))
        ranking = Ranking(self.table("ranking"), notes, own["info"], data, own["info"]["top"], own["within"], past=past)
        attributes, pools, tickets = map(self.table, ("entries", "pools", "tickets"))
        lotteries = {}
        for (track,), rows in tickets.partition_by("track", as_dict=True).items() if tickets.width else ():
            counts = np.array([np.array(text.split(), dtype=np.int32) for text in rows["winners"]])
            lotteries[str(track)] = Lottery(pools.filter(track=track)["pool"].to_numpy() - 1, counts)
        return Terms(
            ranking,
            attributes.head(ranking.table.height),
            Rules.of(summary["rules"]),
            self.table("estimates").drop("item"),
            lotteries,
            tuple(map(_as_note, summary["notes"])),
            {name.removeprefix(SOURCES): data for name, data in self.files.items() if name.startswith(SOURCES)},
            reading["options"],
            summary["announced"],
            attributes.slice(ranking.table.height),
        )


def _lottery_tables(terms: Terms) -> dict[str, pl.DataFrame]:
    if terms.rules.is_grading:
        return {}
    pools, tickets = [], []
    for contest, _ in laid_out(terms):
        lottery, track = terms.lotteries[contest.track], pl.lit(contest.track).alias("track")
        pool = pl.DataFrame({"item": terms.ranking.table["item"].gather(contest.free), "pool": lottery.pool + 1})
        pools.append(pool.select(track, pl.all()))
        digits = np.array([str(count) for count in range(lottery.tickets.max(initial=0) + 1)], dtype=object)
        winners = pl.DataFrame({"winners": [" ".join(digits[row]) for row in lottery.tickets]})
        tickets.append(winners.with_row_index("ticket", 1).select(track, pl.all()))
    return {"pools": pl.concat(pools), "tickets": pl.concat(tickets)}


def _sums(files: Mapping[str, bytes]) -> bytes:
    """As `sha256sum` prints them."""
    return "".join(f"{hashlib.sha256(files[name]).hexdigest()}  {name}\n" for name in sorted(files)).encode()


def _type(dtype: pl.DataType) -> str:
    if dtype.is_numeric():
        return "whole" if dtype.is_integer() else "number"
    return "yes-no" if dtype == pl.Boolean else "text"


def _simple(table: pl.DataFrame) -> pl.DataFrame:
    return table.cast({column.name: _TYPES[_type(column.dtype)] for column in table}, strict=False)


def _note(note: Note) -> dict[str, Any]:
    return {"kind": note.kind, "parts": [asdict(p) if isinstance(p, Setting) else p for p in note.parts]}


def _as_note(stored: Mapping[str, Any]) -> Note:
    return Note(stored["kind"], *(Setting(**part) if isinstance(part, dict) else part for part in stored["parts"]))
