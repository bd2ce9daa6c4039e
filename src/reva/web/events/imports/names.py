"""Find entries and judges by the names that a list gives them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from reva.core.errors import RevaError
from reva.core.wording import suggestion
from reva.web.events import roster


class Names:
    """Ids by name. An entry listed as `P17: A title` also answers to either part."""

    def __init__(self, noun: str, known: Iterable[tuple[int, str]]) -> None:
        self._noun, self._names = noun, {pk: name for pk, name in known if name}
        self._whole: defaultdict[str, set[int]] = defaultdict(set)
        self._parts: defaultdict[str, set[int]] = defaultdict(set)
        for key, pk in zip(roster.folded(list(self._names.values())), self._names, strict=True):
            self._whole[key].add(pk)
            for part in key.split(": ", 1):
                self._parts[part].add(pk)

    def find(self, wanted: Sequence[str | None], places: Sequence[str] = ()) -> list[int]:
        ids = []
        names = [name or "" for name in wanted]
        for position, (name, matches) in enumerate(zip(names, self._matches(names), strict=True)):
            if len(matches) != 1:
                cause = f"There is more than one {self._noun} {name!r}."
                if not name:
                    cause = f"The {self._noun} is blank."
                elif not matches:
                    cause = f"There is no {self._noun} {name!r}.{suggestion(name, self._names.values())}"
                raise RevaError(places[position] + cause if places else cause)
            ids.append(min(matches))
        return ids

    def completed(self, names: Sequence[str]) -> list[str]:
        """Each name as it is listed, where it can mean only one."""
        matches = self._matches(names)
        return [self._names[min(ids)] if len(ids) == 1 else name for name, ids in zip(names, matches, strict=True)]

    def _matches(self, names: Sequence[str]) -> list[set[int]]:
        return [self._whole.get(key) or self._parts[key] for key in roster.folded(names)]
