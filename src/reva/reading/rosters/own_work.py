"""Nobody is dealt their own work."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import polars as pl

from reva.core.names import name_keys
from reva.core.notes import Note, Setting
from reva.core.wording import counted, listed

Key = tuple[str, ...]
_ADDRESS = re.compile(r"[\w.+'-]+@[\w-]+(?:\.[\w-]+)*")
_REMARK = re.compile(r"\([^()]*\)|<[^<>]*>|\b(?:dr|prof|professor|mr|mrs|ms|mx)\b\.?(?= *\w)")
_BETWEEN_PEOPLE = re.compile(r"[;|/&+]|\band\b")
_WORD = re.compile(r"[^\s,.*_~\"'-]+")


def own_work(
    items: Iterable[Any],
    judges: Iterable[Any],
    *,
    authors: Mapping[Any, Any] | None = None,
    emails: Mapping[Any, str | None] | None = None,
) -> tuple[list[tuple[str, str]], list[Note]]:
    """The (judge, item) pairs in which the judge made the item, and notes.

    That is so where the two have the same name, or where the judge's name or address is among the item's `authors`:
    a text that names them, or a list of such. Case, accents, titles, middle names and the order of names do not matter.
    A doubt bars the pair: `W. Li` stands for every judge who could be meant.
    """
    item_names, judge_names = ([str(name) for name in names] for names in (items, judges))
    addresses = {str(judge): str(address) for judge, address in (emails or {}).items() if address}
    by_name: defaultdict[Key, list[str]] = defaultdict(list)
    as_author: defaultdict[Key, list[str]] = defaultdict(list)
    for judge, text in zip(judge_names, _folded(judge_names), strict=True):
        own = [(address,) for address in _ADDRESS.findall(f"{text} {addresses.get(judge, '').lower()}")]
        words = _words(text)
        for key in (*own, tuple(sorted(words))):
            by_name[key].append(judge)
        for key in (*own, *_spellings(words), *_initialled(words)) if authors else ():
            as_author[key].append(judge)

    # Entry 7 and judge 7 are strangers, unless one list serves as both.
    is_one_list = set(item_names) == set(judge_names)
    pairs: dict[tuple[str, str], None] = {}
    for item, text in zip(item_names, _folded(item_names), strict=True):
        key = (text,) if _ADDRESS.fullmatch(text) else tuple(sorted(_words(text)))
        if key in by_name and key and (is_one_list or not _is_serial(key)):
            pairs |= dict.fromkeys((judge, item) for judge in by_name[key])
    makers = {str(item): _as_text(given) for item, given in (authors or {}).items() if given is not None}
    for item, text in zip(makers, _folded(list(makers.values())), strict=True):
        pairs |= dict.fromkeys((judge, item) for key in _people(text) for judge in as_author.get(key, ()))

    examples = listed([f"{item} for {judge}" for judge, item in pairs], 3)
    said = f"Nobody is dealt their own work, which rules out {counted(len(pairs), 'pair')}: {examples}."
    way_out = " ", Setting("allow_own_work"), " switches this off."
    note = Note("own-work", said, *way_out, names=dict.fromkeys(judge for judge, _ in pairs))
    return list(pairs), [note] if pairs else []


def _as_text(given: Any) -> str:
    names = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return ";".join(map(str, names)).replace("\n", ";")


def _folded(texts: list[str]) -> list[str]:
    keys = name_keys(pl.Series(texts, dtype=pl.String))
    return keys.str.normalize("NFKD").str.replace_all(r"[\u0300-\u036f]", "").to_list()


def _words(name: str) -> list[str]:
    """A person's names, the given one first."""
    family, _, given = _REMARK.sub(" ", _ADDRESS.sub(" ", name) if "@" in name else name).partition(",")
    return _WORD.findall(f"{given} {family}")


def _spellings(words: list[str]) -> list[Key]:
    """In full, and without middle names."""
    return [tuple(sorted(words)), *([tuple(sorted((words[0], words[-1])))] if len(words) > 2 else [])]


def _initialled(words: list[str]) -> list[Key]:
    return [tuple(sorted((words[0][0], words[-1])))] if len(words) > 1 and words[-1].isalpha() else []


def _is_serial(key: Key) -> bool:
    return len(key) == 1 and re.fullmatch(r"\d{1,3}|[a-z]", key[0]) is not None


def _people(text: str) -> list[Key]:
    """A comma may part two people, or one person's family and given names, so both are tried."""
    keys: list[Key] = [(address,) for address in _ADDRESS.findall(text)]
    for piece in _BETWEEN_PEOPLE.split(_REMARK.sub(" ", _ADDRESS.sub(";", text))):
        parts = piece.split(",")
        turned = [",".join(two) for two in pairwise(parts) if len(parts) == 2 or len(two[0].split()) == 1]
        for name in (*parts, *turned):
            if words := _words(name):
                keys += _spellings(words) if len(words) > 1 or not words[0].isdigit() or len(words[0]) > 3 else []
    return keys
