"""Runs in TREC's format: `topic Q0 document rank score tag`, parted by any white space.

As in trec_eval, the score orders a topic's documents, `#` opens a comment, and what follows the tag is ignored.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.errors import RevaError
from reva.core.notes import Note
from reva.core.provenance import Provenance
from reva.core.runs import Runs
from reva.core.wording import counted
from reva.reading.formats.sources import Content
from reva.reading.frames import distinct

_TEXT, _NUMBER = pl.String(), pl.Float64()
_FIELDS = {"topic": _TEXT, "iteration": _TEXT, "document": _TEXT, "rank": _NUMBER, "score": _NUMBER, "tag": _TEXT}
_NEEDED = ("topic", "document", "rank", "score", "tag")
# Some tools write 0 for Q0. Then a tag that is no number tells the line from six columns of figures.
_LINE = re.compile(rb"\s*\S+\s+(?:[Qq]0\s+\S+\s+\d+\s+\S+\s+\S|0\s+\S+\s+\d+\s+[-+.\deE]+\s+\S*[A-Za-z])")


def is_trec(content: Content) -> bool:
    lines = content.data[:4000].removeprefix(b"\xef\xbb\xbf").splitlines()[:20]
    filled = [line for line in lines if line.strip() and not line.lstrip().startswith(b"#")][:3]
    return bool(filled) and all(map(_LINE.match, filled))


def read_runs(contents: Sequence[Content], encoding: str | None = None) -> Runs:
    """A run is a tag in a file, so that files from one system, which share a tag, stay apart."""
    frames, run = [_results(content, encoding) for content in contents], []
    tags: list[str] = []
    for frame in frames:
        names, codes = _numbered(frame["tag"])
        run.append(len(tags) + codes)
        tags += names.to_list()
    results = pl.concat(frames)
    topics, topic = _numbered(results["topic"])
    documents, item = _documents(results["document"])
    entries = pl.DataFrame({"run": np.concatenate(run), "topic": topic, "item": item})
    entries, notes = _once_each(_in_order(entries.hstack(results.select("score", "rank"))), len(documents))

    opens = (pl.col("run", "topic", "score", "rank").diff() != 0).fill_null(True)
    place = entries.select(pl.any_horizontal(opens).cum_sum()).to_series().to_numpy().astype(float)
    item, own_run, own_topic, score = (entries[name].to_numpy() for name in ("item", "run", "topic", "score"))
    shared = {"notes": notes, "provenance": Provenance("TREC's format, ordered by score")}
    return Runs(documents, pl.Series(distinct(tags)), topics, item, own_run, own_topic, place, score, **shared)


def _results(content: Content, encoding: str | None) -> pl.DataFrame:
    """Programs write one space or one tab between fields, which polars reads directly."""
    if not is_trec(content):
        raise RevaError(f"{content.name} is not a run in TREC's format, as the first file is.", kind="mixed-files")
    if encoding is None and b"#" not in content.data[:1] and b"\n#" not in content.data:
        separator = "\t" if b"\t" in content.data[:1000] else " "
        try:
            frame = pl.read_csv(content.data, has_header=False, separator=separator, quote_char=None, schema=_FIELDS)
            if not frame.null_count().sum_horizontal().item() and frame["score"].is_finite().all():
                return frame.select(_NEEDED)
        except pl.exceptions.PolarsError:
            pass
    lines = pl.Series([content.text(encoding)[0]]).str.split("\n").explode().to_frame("line").with_row_index("row", 1)
    lines = lines.filter(pl.col("line").str.contains(r"^\s*[^\s#]"))
    fields = lines["line"].str.extract_groups(r"^\s*" + r"\s+".join(rf"(?P<{name}>\S+)" for name in _FIELDS))
    frame = fields.struct.unnest().cast(dict(_FIELDS), strict=False).with_columns(pl.col("rank").fill_null(0))  # type: ignore[arg-type]
    if (bad := ~frame["score"].is_finite().fill_null(False)).any():
        row, line = lines.filter(bad).row(0)
        cause = f"{content.name}, line {row}: {line.strip()[:60]!r} is not 'topic Q0 document rank score tag'."
        raise RevaError(cause, kind="bad-row", rows=[row])
    return frame.select(_NEEDED)


def _numbered(column: pl.Series) -> tuple[pl.Series, Ints]:
    """The names, with 2 before 10, and each row's. A topic's or a tag's rows nearly always stand together."""
    blocks = column.rle().struct.unnest()
    names = blocks["value"].unique().to_frame().sort(pl.first().str.len_bytes(), pl.first()).to_series()
    codes = blocks["value"].replace_strict(names, pl.int_range(len(names), eager=True, dtype=pl.Int32))
    return names, np.repeat(codes.to_numpy(), blocks["len"].to_numpy())


def _documents(column: pl.Series) -> tuple[pl.Series, Ints]:
    """The names, in no order, and each row's. Sorting millions of them by name would take most of the time."""
    order = np.argsort(column.hash().to_numpy())
    alike = column.rechunk().gather(order)
    is_new = (alike != alike.shift()).fill_null(True)
    codes = np.empty(len(column), dtype=np.int32)
    codes[order] = is_new.cum_sum().to_numpy() - 1
    return alike.filter(is_new), codes


def _in_order(entries: pl.DataFrame) -> pl.DataFrame:
    """List by list, best first. The rank that a run gives decides between equal scores."""
    run, topic, score, rank = (np.diff(entries[name].to_numpy()) for name in ("run", "topic", "score", "rank"))
    opens = (run != 0) | (topic != 0)
    lists = entries[np.append(0, np.flatnonzero(opens) + 1)].select("run", "topic")
    if (opens | (score < 0) | ((score == 0) & (rank >= 0))).all() and lists.is_unique().all():
        return entries
    return entries.sort("run", "topic", "score", "rank", descending=[False, False, True, False])


def _once_each(entries: pl.DataFrame, documents: int) -> tuple[pl.DataFrame, list[Note]]:
    keys = entries.select(pl.struct("run", "topic").rle_id().cast(pl.Int64) * documents + pl.col("item")).to_series()
    if np.diff(np.sort(keys.to_numpy())).all():
        return entries, []
    kept = entries.filter(keys.is_first_distinct())
    repeats = counted(len(entries) - len(kept), "repeat")
    return kept, [
        Note("repeats", f"Where a run gives a document twice for a topic, the higher counts: {repeats} left out.")
    ]
