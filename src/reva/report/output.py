"""Save any result, by the ending of the file's name."""

from __future__ import annotations

import io
import json

import polars as pl

from reva.core.plain import plain
from reva.core.result import Destination, Result
from reva.report.write import TABLE_SUFFIXES, checked_suffix, save, table_bytes, xlsx_bytes

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
RUN_SUFFIXES = (".trec", ".run")
SUFFIXES = (*TABLE_SUFFIXES, ".html", *PLOT_SUFFIXES, *RUN_SUFFIXES)
RECORD_SUFFIX = ".reva"


def write_result(result: Result, path: Destination, plot: str | None = None) -> None:
    known = (*SUFFIXES, RECORD_SUFFIX) if hasattr(result, "record") else SUFFIXES
    save(result_bytes(result, checked_suffix(path, known), plot), path)


def result_bytes(result: Result, suffix: str, plot: str | None = None) -> bytes:
    """JSON, xlsx and HTML hold every table and the notes; the other formats hold the main table."""
    if suffix == RECORD_SUFFIX and hasattr(result, "record"):
        return bytes(result.record())
    if suffix == ".json":
        return result_json(result).encode()
    if suffix == ".xlsx":
        notes = [*filter(None, [result.info.get("input")]), *result.notes]
        return xlsx_bytes({**result.tables(), "notes": pl.DataFrame({"note": notes}, schema={"note": pl.String})})
    if suffix == ".html":
        from reva.report.html import page

        return page(result).encode()
    if suffix in RUN_SUFFIXES:
        from reva.report.trec import run_bytes

        return run_bytes(result)
    if suffix in PLOT_SUFFIXES:
        buffer = io.BytesIO()
        result.plot(plot).savefig(buffer, format=suffix[1:], dpi=150)
        return buffer.getvalue()
    return table_bytes(result.table, suffix)


def result_json(result: Result) -> str:
    parts = {name: table.write_json() for name, table in result.tables().items()}
    parts |= {name: json.dumps(plain(getattr(result, name)), ensure_ascii=False) for name in ("notes", "info")}
    return "{" + ",\n".join(f"{json.dumps(name)}: {text}" for name, text in parts.items()) + "}\n"
