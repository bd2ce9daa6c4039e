"""PrefLib's order files (soc, soi, toc, toi): `# KEY: value` lines, then `count: 3,1,{2,4}` lines."""

from __future__ import annotations

import re
from collections import Counter

import numpy as np
import polars as pl

from reva.core.errors import RevaError
from reva.core.names import drop_unused, encode, name_keys
from reva.core.notes import Note
from reva.core.wording import counted, quoted
from reva.reading.layouts.entries import Entries
from reva.reading.lists import Lists

_NUMBER = r"[0-9]{1,15}"
_PLACE = rf"(?:{_NUMBER}|\{{(?:{_NUMBER}(?:,{_NUMBER})*)?\}})"
_ORDER = re.compile(rf"({_NUMBER}):((?:{_PLACE}(?:,{_PLACE})*)?)")
_NAME = re.compile(rf"ALTERNATIVE NAME ({_NUMBER})")


def read_preflib(text: str, source: str = "") -> Lists:
    """A line's count becomes the weight of one list."""

    def error(line: int | None, message: str) -> RevaError:
        return RevaError(f"{source or 'PrefLib file'}{'' if line is None else f', line {line}'}: {message}")

    header: dict[str, str] = {}
    orders: dict[int, str] = {}
    for line, content in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        if content.lstrip().startswith("#"):
            key, _, value = content.lstrip().lstrip("#").partition(":")
            header[" ".join(key.upper().split())] = value.strip()
        elif content.strip():
            orders[line] = content
    if header.get("DATA TYPE", "soc").lower() not in ("soc", "soi", "toc", "toi"):
        raise error(None, f"its data type is {header['DATA TYPE'][:20]!r}. Only soc, soi, toc and toi hold orders.")
    declared = {int(match[1]): name for key, name in header.items() if (match := _NAME.fullmatch(key))}

    counts, numbers, ranks, lengths = [], [], [], []
    for line, content in orders.items():
        if not (match := _ORDER.fullmatch(re.sub(r"\s*([:,{}])\s*", r"\1", " ".join(content.split())))):
            raise error(line, f"{content[:40]!r} is not an order such as '2: 3,1,{{2,4}}'.")
        places = [place.split(",") for place in map("".join, re.findall(r"\{([\d,]+)\}|(\d+)", match[2]))]
        order = [int(number) for place in places for number in place]
        if len(set(order)) < len(order):
            raise error(line, f"alternative {Counter(order).most_common(1)[0][0]} is in this order twice.")
        if declared and not declared.keys() >= set(order):
            raise error(line, f"alternative {min(set(order) - declared.keys())} has no name in the header.")
        counts.append(int(match[1]))
        lengths.append(len(order) if counts[-1] else 0)
        if counts[-1]:
            numbers += order
            ranks += [rank for rank, place in enumerate(places) for _ in place]
    if not numbers:
        raise error(None, "there is no order in it.")

    known = np.array(sorted(declared or set(numbers)))
    encoded = encode(_distinct_names({int(number): declared.get(number, "") for number in known}), case_sensitive=True)
    item = encoded.codes[0][np.searchsorted(known, numbers)]
    notes = _notes(header.get("NUMBER VOTERS", ""), sum(counts), encoded.names, drop_unused(encoded.names, item)[0])
    judges = pl.Series([f"line {line}" for line in orders])
    judge, weight = np.repeat(np.arange(len(counts)), lengths), np.array(counts, dtype=float)
    layout = "PrefLib orders, best first"
    return Lists.from_entries(
        Entries(encoded.names, judges, item, judge, np.array(ranks, float), layout, notes, weight)
    )


def _distinct_names(names: dict[int, str]) -> pl.Series:
    """The numbers tell alternatives apart, so those that share a name keep their numbers beside it."""
    shown = pl.Series([name or str(number) for number, name in names.items()], dtype=pl.String)
    while (shared := name_keys(shown).is_duplicated() | (name_keys(shown) == "")).any():
        shown = (shown + pl.Series([f" ({number})" for number in names])).zip_with(shared, shown)
    return shown


def _notes(promised: str, voters: int, named: pl.Series, ranked: pl.Series) -> tuple[Note, ...]:
    notes = []
    if re.fullmatch(_NUMBER, promised) and int(promised) != voters:
        said = f"The header promises {int(promised):,} voters but the file holds {voters:,}. Was it cut short?"
        notes.append(Note("cut-short", said))
    if unranked := sorted(set(named) - set(ranked)):
        said = f"Left out {counted(len(unranked), 'alternative')} that no order lists: {quoted(unranked)}."
        notes.append(Note("never-listed", said, names=unranked))
    return tuple(notes)
