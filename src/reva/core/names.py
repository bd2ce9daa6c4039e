"""Turn columns of names into numbers. Names are text; case and stray spaces do not tell two apart."""

from __future__ import annotations

import re
import secrets
import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from reva.arrays import Ints
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed

MISSING = -1
_SAMPLE, _SLOTS, _BLOCK = 1 << 13, 1 << 17, 1 << 15
EMAIL = r"^[^\s@,;<>\"#][^\s@,;<>\"]*@[^\s@,;<>\"]+$"
# A spreadsheet would run these. A leading apostrophe stops that, and reva's reader takes it off again.
FORMULA = r"('*[=+\-@\t\r\n])"


@dataclass(frozen=True)
class Encoded:
    """Sorted `names`, and for each column its `codes`: positions in `names`, or MISSING for a blank."""

    names: pl.Series
    codes: tuple[Ints, ...]
    notes: tuple[Note, ...]


def as_text(column: pl.Series) -> pl.Series:
    """A column as text. A whole number stored as a float loses its `.0`."""
    if column.dtype.is_float():
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return column.cast(pl.String)


def tidy(names: pl.Series) -> pl.Series:
    """Names without stray spaces, and with accents in one form."""
    if not names.str.contains(r"[^!-~ ]|^ | $|  ").any():
        return names
    visible = names.str.normalize("NFC").str.replace_all(r"[\x00\u200b\ufeff]", "")
    return visible.str.replace_all(r"\s+", " ").str.strip_chars()


def unaccented(name: str) -> str:
    """`Muller` for `Müller`. Only Latin letters lose their marks, which in other scripts make other words."""
    bare = re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+", "", unicodedata.normalize("NFD", name))
    return unicodedata.normalize("NFC", bare)


def name_keys(names: pl.Series, case_sensitive: bool = False) -> pl.Series:
    """What two spellings of one name have in common."""
    return names if case_sensitive else _folded(tidy(names))


def _folded(names: pl.Series) -> pl.Series:
    """Lower case, with full-width letters as ordinary ones."""
    lower = names.str.to_lowercase()
    is_wide = lower.str.contains(r"[\uff01-\uff5e]")
    return lower.str.normalize("NFKC").zip_with(is_wide, lower) if is_wide.any() else lower


def locate(wanted: pl.Series, names: pl.Series) -> Ints:
    """Each wanted name's position among `names`, or MISSING. The exact spelling wins over a like one."""
    exact = {name: code for code, name in enumerate(names.to_list())}
    wanted = as_text(wanted)
    codes = np.array([exact.get(name, MISSING) for name in wanted.to_list()], dtype=np.int32)
    if len(others := np.flatnonzero(codes == MISSING)):
        alike = {key: code for code, key in enumerate(name_keys(names))}
        codes[others] = [alike.get(key, MISSING) for key in name_keys(wanted.gather(others))]
    return codes


def encode(*columns: pl.Series, case_sensitive: bool = False) -> Encoded:
    """Number the names in one or more columns that share them. The numbers do not depend on row order."""
    spellings, raw = _distinct(columns)
    shown = spellings if case_sensitive else tidy(spellings)
    keys = shown if case_sensitive else _folded(shown)
    order = keys.arg_sort().to_numpy()
    order = order[(shown.str.strip_chars() != "").to_numpy()[order]]
    group = keys.gather(order).rle_id().to_numpy()
    code_of = np.full(len(spellings) + 1, MISSING, dtype=np.int32)
    code_of[order] = group
    codes = tuple(code_of.take(own) if isinstance(at, slice) else code_of.take(own).take(at) for own, at in raw)
    if not len(order) or group[-1] + 1 == len(order):
        return Encoded(shown.gather(order).alias("name"), codes, ())

    uses = np.sum([np.bincount(own[at], minlength=len(code_of)) for own, at in raw], axis=0)
    variants = (
        pl.DataFrame({"code": group, "name": shown.gather(order), "as": spellings.gather(order), "uses": uses[order]})
        .sort("code", "uses", "as", descending=[False, True, False])
        .group_by("code", maintain_order=True)
        .agg(pl.first("name"), "as")
    )
    merged = [" = ".join(map(repr, forms)) for forms in variants["as"].filter(variants["as"].list.len() > 1)]
    note = Note(
        "spellings-merged",
        f"Spellings that differ only by case or spaces were merged for {counted(len(merged), 'name')}: "
        f"{listed(merged, 3)}. ",
        Setting("case_sensitive", True),
        " keeps them apart.",
    )
    return Encoded(variants["name"], codes, (note,))


def drop_unused(names: pl.Series, *codes: Ints) -> tuple[pl.Series, tuple[Ints, ...]]:
    """Renumber after rows were dropped, so that every name occurs."""
    used = np.zeros(len(names), dtype=bool)
    for part in (slice(_BLOCK), slice(_BLOCK, None)):  # The first rows often hold every name.
        for column in codes:
            used[column[part]] = True
        if used.all():
            return names, codes
    renumbered = (np.cumsum(used) - 1).astype(np.int32)
    return names.filter(used), tuple(renumbered[column] for column in codes)


def _distinct(columns: tuple[pl.Series, ...]) -> tuple[pl.Series, list[tuple[Ints, Ints | slice]]]:
    """The different spellings, and for each column some `codes` and an `at`: codes[at] are its cells' positions.

    A null gets the position after the last.
    """
    if len(columns) == 1 and (columns[0].dtype.is_integer() or columns[0].dtype in (pl.Categorical, pl.Enum)):
        values = columns[0].unique().drop_nulls()
        positions = pl.int_range(len(values), dtype=pl.Int32, eager=True)
        found = pl.first().to_physical().replace_strict(values.to_physical(), positions, default=len(values))
        return as_text(values), [
            (columns[0].to_frame().lazy().select(found).collect().to_series().to_numpy(), slice(None))
        ]
    categories, texts = pl.Categories.random(), [_shortened(as_text(column)) for column in columns]
    casts = [text.cast(pl.Categorical(categories)) for text, _ in texts]
    spellings = categories.to_series().fill_null("")
    codes = [cast.to_physical().fill_null(len(spellings)).to_numpy() for cast in casts]
    return spellings, [(own, at) for own, (_, at) in zip(codes, texts, strict=True)]


def _shortened(text: pl.Series) -> tuple[pl.Series, Ints | slice]:
    """Fewer cells, and where to find each cell among them.

    A long column of few names is matched by hash with a sample of itself, in a third of the time that a cast takes.
    """
    if len(text) < 20 * _SAMPLE or len(common := text.gather_every(len(text) // _SAMPLE).unique()) > _SAMPLE // 2:
        return text, slice(None)
    seed = secrets.randbits(63)  # No file can then be made to hold two names with one hash.
    marks, hashes = common.hash(seed).to_numpy(), text.hash(seed).to_numpy()
    slots, at = np.zeros(_SLOTS, dtype=np.intp), np.empty(len(text), dtype=np.int32)
    slots[marks.view(np.int64) & (_SLOTS - 1)] = np.arange(len(common))
    for start in range(0, len(text), _BLOCK):
        block = hashes[start : start + _BLOCK]
        guess = slots.take(block.view(np.int64) & (_SLOTS - 1))
        guess[marks.take(guess) != block] = MISSING
        at[start : start + _BLOCK] = guess
    rare = np.flatnonzero(at == MISSING)
    at[rare] = len(common) + np.arange(len(rare))
    return pl.concat([common, text.gather(rare)]), at
