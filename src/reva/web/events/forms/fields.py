"""Fields and widgets that Django lacks."""

from __future__ import annotations

import math
from collections.abc import Mapping
from itertools import zip_longest
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from reva.reading.columns import plain
from reva.web.events import tables

MOST_CRITERIA = 20
SPARE_ROWS = 2


class CriteriaRows(forms.Widget):
    template_name = "events/parts/criteria.html"
    use_fieldset = True

    def value_from_datadict(self, data: Any, files: Mapping[str, Any], name: str) -> list[tuple[str, str]]:
        return list(zip_longest(data.getlist("criterion"), data.getlist("weight"), fillvalue=""))

    def format_value(self, value: Any) -> Any:
        rows = [(name, weight if isinstance(weight, str) else f"{weight:.15g}") for name, weight in value or ()]
        return [row for row in rows if row[0].strip()] + [("", "1")] * SPARE_ROWS


class CriteriaField(forms.Field):
    """A row of fields for each criterion, as [name, weight] pairs."""

    widget = CriteriaRows

    def clean(self, value: Any) -> list[list[Any]]:
        pairs = [self._pair(" ".join(name.replace("\0", "").split()), weight) for name, weight in value if name.strip()]
        names = [plain(name) or name for name, _ in pairs]
        if clash := [name for name in names if name in tables.RESERVED]:
            raise ValidationError(f"The export has a column {clash[0]!r} of its own. Give that criterion another name.")
        if len(set(names)) < len(names) or not 0 < len(names) <= MOST_CRITERIA:
            raise ValidationError(f"Give 1 to {MOST_CRITERIA} criteria, each with a name of its own.")
        return pairs

    @staticmethod
    def _pair(name: str, written: str) -> list[Any]:
        try:
            weight = float(written.replace(",", "."))
        except ValueError:
            weight = math.nan
        if not (name[:1].isalnum() and len(name) <= 80) or "=" in name:
            raise ValidationError(f"Give {name!r} a short name that begins with a letter, and its weight beside it.")
        if not 0 < weight <= 1000:
            raise ValidationError(f"The weight of {name!r} must be a number above 0, and at most 1000.")
        return [name, weight]


class NamesField(forms.CharField):
    """A list, typed with semicolons."""

    def prepare_value(self, value: Any) -> Any:
        return "; ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [name.strip() for name in super().clean(value).split(";") if name.strip()]


class LinesField(forms.CharField):
    """Text with one kind of line ending, whatever the browser sends."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")


class ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def __init__(self, **options: Any) -> None:
        super().__init__(widget=ManyFiles({"data-most": settings.DATA_UPLOAD_MAX_NUMBER_FILES}), **options)

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


class MemberField(forms.ModelChoiceField):  # type: ignore[type-arg]
    """One of an event's entries or judges."""

    def __init__(self, members: Any, **options: Any) -> None:
        super().__init__(
            members.only("name", "event").order_by("folded"), empty_label="Choose", widget=_Select, **options
        )


class _Select(forms.Select):
    """Django's own renders a template for every option, which takes a second for a large event."""

    template_name = "web/select.html"
