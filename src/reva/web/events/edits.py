"""Work out what an edit changes, and say it in words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import Model

from reva.core.errors import RevaError

_LABELS = {
    "ask": "way to judge",
    "prompt": "question for the judges",
    "order_size": "entries in an order",
    "low": "lowest score",
    "high": "highest score",
    "top": "winners",
    "track_top": "track winners",
    "mode": "dealing",
    "min_reviews": "reviews for every entry",
    "release_minutes": "minutes at a table",
    "url": "web page",
    "file_id": "file",
    "attributes": "other columns",
}
_TOO_LONG_TO_QUOTE = ("text", "file_id", "attributes")


def label(field: str) -> str:
    return _LABELS.get(field, field.replace("_", " "))


def values(row: Model, fields: Iterable[str]) -> dict[str, Any]:
    return {field: getattr(row, field) for field in fields}


def changed(row: Model, given: Mapping[str, Any], shown: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """The given values that are news. One left as a form had `shown` it is none, so an old tab reverts nothing."""
    news = {field: value for field, value in given.items() if getattr(row, field) != value}
    if shown is None:
        return news
    typed = {field: value for field, value in news.items() if field not in shown or shown[field] != value}
    for field in typed.keys() & shown.keys():
        if shown[field] != getattr(row, field):
            raise RevaError(f"Someone has changed the {label(field)} since this page was opened. Open it again.")
    return typed


def described(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    """`table from 4 to 7; the text`."""
    return "; ".join(
        f"the {label(field)}"
        if field in _TOO_LONG_TO_QUOTE
        else f"{label(field)} from {plainly(before[field])} to {plainly(value)}"
        for field, value in after.items()
    )


def plainly(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        parts = [f"{part[0]} (weight {part[1]:g})" if isinstance(part, list) else part for part in value]
        return ", ".join(parts) or "none"
    return "none" if value in (None, "") else str(value)
