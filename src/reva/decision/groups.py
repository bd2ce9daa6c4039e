"""The groups of a column that a rule uses. A misspelt one would slip past its quota, or make a track of its own."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations

import polars as pl

from reva.arrays import Flags
from reva.core.errors import RevaError
from reva.core.names import name_keys, tidy, unaccented
from reva.core.notes import Note, Part, Setting
from reva.core.wording import listed
from reva.decision.options import EVERY_GROUP, Rules, typed_quotas

_SHORTEST_WORD = 4  # One letter tells "Track A" from "Track B", and "EE" from "ECE".
_RARER = 3  # A slip is rare beside the right spelling, as "Macroeconomics" is not beside "Microeconomics".


def as_groups(column: pl.Series, is_competing: pl.Series, rules: Rules, notes: list[Note]) -> pl.Series:
    """A column of groups or tracks, with one spelling for each. A likely slip stops the decision."""
    if column.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return column
    named, is_track = [*rules.quotas.get(column.name, ())], column.name == rules.within
    named += [name for own in (rules.top, rules.budget) if is_track and isinstance(own, dict) for name in own]
    column = _folded(column, named, notes)
    if slips := list(_likely_slips(column.filter(is_competing), named, is_track or EVERY_GROUP in named)):
        pairs = listed([f"{rare!r} beside {usual!r}" for rare, usual in slips], 10)
        cause = f"{column.name!r} has {pairs}. Correct any misspelling, since it would count as a group of its own. "
        way_out: list[Part] = ["If they really differ, make their names differ more."]
        if not is_track:
            own = rules.quotas[column.name]
            both = {name: own.get(EVERY_GROUP, (0, None)) for pair in slips for name in pair}
            both = {name: bounds for name, bounds in both.items() if name.lower() not in map(str.lower, own)}
            quotas = Setting("quotas", typed_quotas(rules.quotas | {column.name: own | both}))
            way_out = ["If they really differ, name them all, with ", quotas, "."]
        raise RevaError(cause, *way_out, kind="alike-groups", names=[rare for rare, _ in slips])
    return column


def _folded(column: pl.Series, named: Collection[str], notes: list[Note]) -> pl.Series:
    """One spelling for names that differ only by case, accents, spaces or punctuation, unless a rule names both."""
    texts = tidy(column.cast(pl.String)).replace("", None)
    uses = Counter(texts.drop_nulls())
    is_named = dict(zip(uses, _are_named(uses, named), strict=True))
    usual, spelling = dict[str, str](), {}
    for name in sorted(uses, key=lambda name: (not is_named[name], -uses[name], name)):
        first = usual.setdefault(re.sub(r"(?<!\d) | (?!\d)", "", _words(name)), name)
        spelling[name] = name if is_named[name] and name.lower() != first.lower() else first
    if merged := [f"{name!r} as {first!r}" for name, first in spelling.items() if name != first]:
        notes.append(Note("spellings-merged", f"In {column.name!r}, took {listed(merged)}."))
    return texts.replace(spelling) if merged else texts


def _likely_slips(column: pl.Series, named: Collection[str], binds_all: bool) -> Iterator[tuple[str, str]]:
    """A rare name and the one that it nearly is, where the rule would treat them differently if they were one."""
    uses, alike = Counter(column.drop_nulls()), defaultdict(list)
    is_named = dict(zip(uses, _are_named(uses, named), strict=True))
    for name in sorted(uses, key=lambda name: (uses[name], is_named[name], name)):
        for short in _shortened(_words(name)):
            alike[short].append(name)
    for rare, usual in sorted({pair for names in alike.values() for pair in combinations(names, 2)}):
        matters = is_named[rare] != is_named[usual] or (binds_all and not is_named[rare])
        is_rare = uses[rare] == 1 or _RARER * uses[rare] <= uses[usual]
        if matters and is_rare and _is_slip(_words(rare), _words(usual)):
            yield rare, usual


def _are_named(names: Collection[str], named: Collection[str]) -> Flags:
    keys, wanted = (name_keys(pl.Series(list(own), dtype=pl.String)) for own in (names, named))
    return keys.is_in(wanted.implode()).to_numpy()


def _words(name: str) -> str:
    """A sign at the end stays, since it tells C from C++ and A from A-."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unaccented(name)).casefold().replace("&", " and ")
    return " ".join(re.sub(r"[._,;:/'\u2019()]|(?<=\w) ?[-\u2013] ?(?=\w)", " ", text).split())


def _shortened(text: str) -> set[str]:
    """The text, also less any one letter of a long word. Two that are one slip apart share one of these."""
    letters = (at for word in re.finditer(rf"[^\W\d]{{{_SHORTEST_WORD},}}", text) for at in range(*word.span()))
    return {text, *(text[:at] + text[at + 1 :] for at in letters)}


def _is_slip(one: str, other: str) -> bool:
    """A letter more, a wrong letter or two that changed places: not "east" for "west"."""
    if len(one) != len(other):
        return True
    wrong = [at for at in range(len(one)) if one[at] != other[at]]
    return len(wrong) == 1 or (len(wrong) == 2 and sorted(one) == sorted(other))
