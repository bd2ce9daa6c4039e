"""A polars frame from whatever the caller holds: polars, pandas or a dict of columns."""

from __future__ import annotations

from collections.abc import Mapping, Set
from typing import Any

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.wording import listed


def as_frame(frame: Any) -> pl.DataFrame:
    if isinstance(frame, pl.LazyFrame):
        return frame.collect()
    if isinstance(frame, pl.DataFrame):
        return frame
    if hasattr(frame, "reset_index") and hasattr(frame, "columns"):
        is_numbering = frame.index.names == [None] and frame.index.dtype.kind in "iu"
        frame = frame if is_numbering else frame.reset_index(allow_duplicates=True)
    elif not isinstance(frame, Mapping):
        way_out = " reva.read opens a file." if isinstance(frame, str) or hasattr(frame, "open") else ""
        raise RevaError(f"Expected a data frame or a dict of columns, not {type(frame).__name__}.{way_out}")
    given = list(frame.items())
    if given and all(isinstance(values, Mapping) for _, values in given):  # as pandas' to_dict() gives
        rows = list(dict.fromkeys(row for _, values in given for row in values))
        labels = [] if all(isinstance(row, int) for row in rows) else [(None, rows)]
        given = labels + [(name, [values.get(row) for row in rows]) for name, values in given]
    columns = [_series(name, values) for name, (_, values) in zip(distinct([n for n, _ in given]), given, strict=True)]
    if len({len(column) for column in columns}) > 1:
        raise RevaError(f"The columns differ in length: {listed([f'{c.name} has {len(c)}' for c in columns])}.")
    return pl.DataFrame(columns)


def distinct(headers: list[Any]) -> list[str]:
    """Headers made usable: a blank becomes `column_3`, and a second `Score` becomes `Score (2)`."""
    names: dict[str, None] = {}
    for position, header in enumerate(headers, 1):
        name = first = " ".join(str("" if header is None else header).split()) or f"column_{position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{first} ({copy})"
        names[name] = None
    return list(names)


def _series(name: str, values: Any) -> pl.Series:
    if isinstance(values, pl.Series):
        return values.alias(name)
    is_sequence = hasattr(values, "__iter__") and not isinstance(values, str | bytes | Mapping | Set)
    if not is_sequence or getattr(values, "ndim", 1) != 1:
        raise RevaError(f"Column {name!r} must be a list of values, not {type(values).__name__}.")
    dtype = None if isinstance(values, np.ma.MaskedArray) else getattr(values, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return pl.Series(name, np.asarray(values))
    if isinstance(dtype, np.dtype) and dtype.kind == "M":
        return pl.Series(name, np.asarray(values).astype("datetime64[ms]"))
    if getattr(dtype, "storage", None) == "pyarrow":
        return pl.Series(name, values)
    if hasattr(values, "cat"):  # a pandas categorical, where -1 is a blank
        return _series(name, values.cat.categories).gather(pl.Series(values.cat.codes.to_numpy()).replace(-1, None))
    if hasattr(values, "isna"):
        # pandas has several kinds of blank, and looking for them takes longer than all the rest.
        clean = _of_one_type(name, np.asarray(values).tolist())
        if clean is not None and clean.dtype == pl.String:
            return clean
        values = values.to_numpy(dtype=object, na_value=None)
    cells = values.tolist() if isinstance(values, np.ndarray) else values if isinstance(values, list) else list(values)
    if (series := _of_one_type(name, cells)) is not None:
        return series
    return pl.Series(name, [cell_text(cell) for cell in cells], dtype=pl.String)


def cell_text(cell: Any) -> str | None:
    """Any value as text; None for every kind of blank. A whole number stored as a float loses its `.0`."""
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(cell, float | np.floating):
        return None if cell != cell else str(cell).removesuffix(".0")
    return str(cell).encode(errors="replace").decode()


def _of_one_type(name: str, cells: list[Any]) -> pl.Series | None:
    """None for a mix, such as 7 beside "7b"."""
    try:
        series = pl.Series(name, cells)
    except (TypeError, ValueError, AttributeError, OverflowError, pl.exceptions.PolarsError):
        return None
    return None if series.dtype == pl.Object else series
