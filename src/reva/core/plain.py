"""Tables and values in forms that any program can read."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
import polars.selectors as cs

from reva.core.names import FORMULA


def csv_text(frame: pl.DataFrame, separator: str = ",") -> str:
    headers = pl.Series(frame.columns, dtype=pl.String).str.replace(f"^{FORMULA}", "'$1")
    guarded = frame.with_columns(cs.string().str.replace(f"^{FORMULA}", "'$1"))
    return guarded.rename(dict(zip(frame.columns, headers, strict=True))).write_csv(separator=separator)


def plain(value: Any) -> Any:
    """Only what strict JSON can hold."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(name): plain(entry) for name, entry in value.items()}
    if isinstance(value, list | tuple):
        return [plain(entry) for entry in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
