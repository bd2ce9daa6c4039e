"""From a table and the user's options to data: what files and frames have in common."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, ClassVar, Self

from reva.core.convert import Data
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.notes import Setting
from reva.core.wording import suggestion
from reva.reading.choose import Choice
from reva.reading.exports.export import Export
from reva.reading.layouts.layout import Options
from reva.reading.lookalikes import lookalikes
from reva.reading.options import OPTIONS
from reva.reading.table import Table

BY_DATE = ("since", "recency", "half_life")


class Door:
    """`call` opens the Python call that an error's readings complete."""

    def __init__(self, export: Export, options: Options, call: str) -> None:
        self._export, self._options = export, options
        self.choice = Choice(export.table, options, export.options(options), call)

    def data(self) -> Data:
        data, table = self.choice.data(), self.choice.table
        shown = replace(table, frame=table.frame.drop(table.hidden), header=()) if table.hidden else table
        replace(self._export, table=shown).finish(data)
        for names in (data.items, getattr(data, "judges", None)):
            data.notes += () if names is None else tuple(lookalikes(names))
        return by_date(data, self._options)


class Guessed:
    """What `reva.Scores` and its like add to a core type: they are made from a frame, with `reva.read`'s keywords."""

    _kind: ClassVar[str]

    def _guess(self, frame: Any, options: Options) -> None:
        call = f"reva.{type(self).__name__}(frame"
        export = Export(Table.of(frame), defaults={"kind": self._kind})
        vars(self).update(vars(Door(export, checked(options), call).data()))

    @classmethod
    def adopt(cls, data: Data) -> Self:
        adopted = cls.__new__(cls)
        vars(adopted).update(vars(data))
        return adopted


def checked(options: Options) -> dict[str, Any]:
    """The options that say something."""
    for name, value in options.items():
        if name not in OPTIONS:
            raise RevaError(f"There is no option {name!r} for reading.{suggestion(name, OPTIONS)}", kind="bad-option")
        if (choices := OPTIONS[name].choices) and value is not None and value not in choices:
            raise RevaError(Setting(name), f" must be one of {', '.join(choices)}; not {value!r}.", kind="bad-option")
        if OPTIONS[name].type in ("switch", "yes-no") and value not in (None, True, False):
            raise RevaError(Setting(name), f" must be True or False, not {value!r}.", kind="bad-option")
    return {k: v for k, v in options.items() if v is not None and (OPTIONS[k].type != "switch" or v)}


def by_date(data: Data, options: Options) -> Data:
    """Leave out early games and weigh late ones more, as far as either is asked for."""
    if not isinstance(data, Games):
        return data
    since, recency, half_life = map(options.get, BY_DATE)
    games = data if since is None else data.since(since)
    return games if recency is None and half_life is None else games.by_recency(recency, half_life=half_life)
