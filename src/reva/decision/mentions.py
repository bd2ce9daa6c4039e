"""Find people and entries where free text names them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping

import polars as pl

from reva.core.names import unaccented
from reva.reading.columns import ITEM_WORDS, JUDGE_WORDS

JUDGE, OTHER_ENTRY = "[a reviewer]", "[another entry]"
_ADDRESS = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
_NUMBERED = r"(?:#|\b(?:no\.?|number|paper|submission|proposal|application|entry|project|team|essay)\s*#?)\s*"
_TITLES = ("dr", "prof", "mr", "mrs", "ms", "mx")
_NOT_A_NAME = {*_TITLES, *f"{JUDGE_WORDS} {ITEM_WORDS} panel member professor team phd the and van von der de".split()}
_SHORTEST = 2
_OPENING = re.compile(rf"(?i)(?:^|\n|{''.join(f'(?<!{title})' for title in _TITLES)}(?<!\b\w)[.!?:])[\s*\"(]*$")
_CITATION = re.compile(r"(?: et al\.?,? \(?| \()(?:19|20)\d\d\b")


def spellings(name: str) -> set[str]:
    """Every way that a person may be named: in full, either way round, or by one part of the name or address."""
    found, parts = set() if name.isdigit() else {name}, re.findall(r"[^\W\d_]{2,}", name.partition("@")[0])
    if len(parts) > 1 or re.search(r"@|\b[^\W\d]\b", name):  # An initial, as in R. Fernandez, makes it a person's.
        own = (part for part in parts if part.lower() not in _NOT_A_NAME)
        found.update(part.capitalize() if part.islower() or part.isupper() else part for part in own)
    found |= {" ".join(parts), " ".join(reversed(parts))} if len(parts) > 1 else set()
    return found | set(map(unaccented, found))


def without_names(
    texts: pl.Series, stand_ins: Mapping[str, str], own: Iterable[set[str]] | None = None, words: Collection[str] = ()
) -> pl.Series:
    """Replace each whole name, and every address. `own` has, for each text, the names that may stay in it.

    A name that is one plain word counts only as it is spelt or capitalised, since Grant and Mark are also words. Those
    of entrants that are among the ordinary `words` stay where they open a sentence, and so does a citation.
    """
    names: dict[str, list[str]] = {}
    for name in stand_ins:
        if len(name) >= _SHORTEST or name.isdigit():
            names.setdefault(name.lower(), []).append(name)
    hits = texts.str.to_lowercase().str.extract_many(list(names) or ["\0"], overlapping=True)
    cleaned = []
    for text, found, kept in zip(texts, hits.to_list(), own or [set()] * len(texts), strict=True):
        text = text and re.sub(_ADDRESS, "[an address]", text)
        named = {name: stand_ins[name] for hit in found or () for name in names.get(hit, ())}
        cleaned.append(_replaced(text, named, kept, words) if named else text)
    return pl.Series(texts.name, cleaned, pl.String)


def _replaced(text: str, stand_ins: Mapping[str, str], kept: set[str], words: Collection[str]) -> str:
    names = sorted(stand_ins, key=lambda name: (-len(name), name))

    def stand_in(match: re.Match[str]) -> str:
        name, after = names[(match.lastindex or 1) - 1], text[match.end() :]
        is_word = name.lower() in words and after[:1] == " " and _OPENING.search(text, 0, match.start())
        is_harmless = stand_ins[name] == OTHER_ENTRY and (is_word or _CITATION.match(after))
        return match[0] if name in kept or is_harmless else stand_ins[name]

    cleaned = re.sub("|".join(f"({_pattern(name)})" for name in names), stand_in, text)
    return re.sub(rf"({re.escape(JUDGE)}|{re.escape(OTHER_ENTRY)})(?:[ -]\1)+", r"\1", cleaned)


def _pattern(name: str) -> str:
    if name.isdigit():
        return rf"(?i:{_NUMBERED}){name}(?![\d.,]?\d)"
    if re.search(r"[\u2e80-\ud7af]", name):  # These scripts put no space around a word.
        return re.escape(name)
    capitals = [name.upper()] if len(name) > _SHORTEST else []  # AI is not Ai.
    forms = "|".join({name, name.capitalize(), *capitals}) if name.isalpha() else f"(?i:{re.escape(name)})"
    return rf"(?<!\w)(?:{forms})(?!\w)"
