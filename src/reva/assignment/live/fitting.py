"""The one fit behind dealing, which is the one that `rank` makes."""

from __future__ import annotations

from reva.core.convert import Data, convert, default_method
from reva.core.lists import Lists
from reva.ranking.ratings import Ratings
from reva.ranking.registry import find_method


def method_for(data: Data) -> str:
    """The default, but that complete lists need a model too, and Borda's count is none."""
    return "bradley-terry" if isinstance(data, Lists) else default_method(data)


def fit(data: Data) -> Ratings:
    """The ratings alone, without the table, ranges and chances that cost more than they do."""
    method = find_method(method_for(data))
    return method.function(convert(data, method.takes)[0])
