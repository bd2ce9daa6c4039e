"""Save any result, by the ending of the file's name."""

from __future__ import annotations

import io
import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from reva.core.result import Destination, Result
from reva.report.write import TABLE_SUFFIXES, checked_suffix, save, table_bytes, xlsx_bytes

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
SUFFIXES = (*TABLE_SUFFIXES, ".html", *PLOT_SUFFIXES)


def write_result(result: Result, path: Destination, plot: str | None = None) -> None:
    save(result_bytes(result, checked_suffix(path, SUFFIXES), plot), path)


def result_bytes(result: Result, suffix: str, plot: str | None = None) -> bytes:
    """JSON, xlsx and HTML hold every table and the notes; the other formats hold the main table."""
    if suffix == ".json":
        return result_json(result).encode()
    if suffix == ".xlsx":
        notes = [*filter(None, [result.info.get("input")]), *result.notes]
        return xlsx_bytes({**result.tables(), "notes": pl.DataFrame({"note": notes}, schema={"note": pl.String})})
    if suffix == ".html":
        from reva.report.html import page

        return page(result).encode()
    if suffix in PLOT_SUFFIXES:
        buffer = io.BytesIO()
        result.plot(plot).savefig(buffer, format=suffix[1:], dpi=150)
        return buffer.getvalue()
    return table_bytes(result.table, suffix)


def result_json(result: Result) -> str:
    parts = {name: table.write_json() for name, table in result.tables().items()}
    parts |= {name: json.dumps(_plain(getattr(result, name)), ensure_ascii=False) for name in ("notes", "info")}
    return "{" + ",\n".join(f"{json.dumps(name)}: {text}" for name, text in parts.items()) + "}\n"


def _plain(value: Any) -> Any:
    """Only what strict JSON can hold."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): _plain(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
