"""The forms. They check what one field can; `reva.web.events` checks the rest under the event's lock."""

from __future__ import annotations

import math
import re
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from reva.reading.columns import plain
from reva.web.access import keys
from reva.web.events import tables
from reva.web.events.models import Event

MOST_CRITERIA = 20
MOST_BUTTONS = 11  # a longer scale is typed


def _whole(label: str, least: int, most: int, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, **options)


class CriteriaField(forms.CharField):
    """Lines such as `Impact = 2`, as [name, weight] pairs."""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, list):
            return "\n".join(name if weight == 1 else f"{name} = {weight:.15g}" for name, weight in value)
        return value

    def clean(self, value: Any) -> list[list[Any]]:
        pairs = [self._pair(line) for line in super().clean(value).splitlines() if line.strip()]
        names = [plain(name) or name for name, _ in pairs]
        if clash := [name for name in names if name in tables.RESERVED]:
            raise ValidationError(f"The export has a column {clash[0]!r} of its own. Give that criterion another name.")
        if len(set(names)) < len(names) or len(names) > MOST_CRITERIA:
            raise ValidationError(f"Give up to {MOST_CRITERIA} criteria, each with a name of its own.")
        return pairs

    @staticmethod
    def _pair(line: str) -> list[Any]:
        name, _, written = (part.strip() for part in line.partition("="))
        try:
            weight = float(written.replace(",", ".") or 1)
        except ValueError:
            weight = math.nan
        if not (name[:1].isalnum() and len(name) <= 80 and 0 < weight <= 1000):
            raise ValidationError(f"Write {line.strip()!r} as a short name, or with a weight up to 1000: Impact = 2.")
        return [" ".join(name.split()), weight]


class TracksField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "; ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [track.strip() for track in super().clean(value).split(";") if track.strip()]


class EventForm(forms.Form):
    name = forms.CharField(label="Name of the event", max_length=120)
    criteria = CriteriaField(
        initial="Score",
        widget=forms.Textarea({"rows": 4}),
        help_text="One a line. To make one count double, write Impact = 2.",
    )
    low = _whole("Lowest score", -100, 1000, initial=1)
    high = _whole("Highest score", -100, 1000, initial=10)
    top = _whole("Winners", 1, 10_000, initial=3)
    track_top = _whole("Track winners", 1, 10_000, initial=1)
    aim_at_tracks = forms.BooleanField(
        label="Aim reviews at each track's winners, not the overall ones", required=False
    )
    mode = forms.ChoiceField(
        label="Deal entries", choices=Event.Mode, initial=Event.Mode.CONTINUOUS, widget=forms.RadioSelect
    )
    min_reviews = _whole("Reviews for every entry", 1, 100, initial=2, help_text="Further ones go where they matter.")
    release_minutes = _whole(
        "Minutes at a table", 1, 10_000, initial=15, help_text="After that, another judge may be sent there."
    )

    def clean(self) -> None:
        if self.cleaned_data.get("low", -math.inf) >= self.cleaned_data.get("high", math.inf):
            self.add_error("high", "This must be above the lowest score.")


class EntryForm(forms.Form):
    name = forms.CharField(label="Title", max_length=300)
    table = forms.CharField(required=False, max_length=60)
    tracks = TracksField(required=False, max_length=2000, help_text="Separate several with semicolons.")
    url = forms.URLField(label="Web page", required=False, max_length=500, assume_scheme="https")


class JudgeForm(forms.Form):
    name = forms.CharField(max_length=300)
    load = _whole("Load", 0, 10_000, required=False, help_text="The most entries in all. Blank for no limit.")
    tracks = TracksField(required=False, max_length=2000, help_text="Separate with semicolons. Blank for all entries.")


class ImportForm(forms.Form):
    text = forms.CharField(label="Paste", required=False, strip=False, widget=forms.Textarea({"rows": 5}))
    file = forms.FileField(label="Or choose a file", required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["text"].strip()) == bool(self.cleaned_data["file"]):
            raise ValidationError("Paste a list or choose a file: one of the two.")


class RoundForm(forms.Form):
    each = _whole("Entries for each judge", 1, 1000, initial=4)
    strategy = forms.ChoiceField(
        choices=[
            ("adaptive", "Adaptive"),
            ("layered", "Layered"),
            ("random", "Random"),
        ],
        help_text="Adaptive aims where a review matters most. Layered gives a judge entries that rank close together.",
    )


class _EventForm(forms.Form):
    """A form whose fields depend on the event."""

    def __init__(self, event: Event, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.add_fields(event)

    def add_fields(self, event: Event) -> None:
        pass


class PairForm(_EventForm):
    """A judge and an entry."""

    def add_fields(self, event: Event) -> None:
        super().add_fields(event)
        self.fields["judge"] = forms.ModelChoiceField(
            event.judges.order_by("folded"), empty_label="Choose", widget=_Select
        )
        self.fields["entry"] = forms.ModelChoiceField(
            event.entries.order_by("folded"), empty_label="Choose", widget=_Select
        )


class ScoreForm(_EventForm):
    """A mark for each criterion, and a note."""

    def add_fields(self, event: Event) -> None:
        super().add_fields(event)
        self.has_buttons = event.high - event.low < MOST_BUTTONS
        self.mark_names = [f"mark{position}" for position in range(len(event.criteria))]
        for name, criterion in zip(self.mark_names, event.weights, strict=True):
            self.fields[name] = forms.FloatField(label=criterion, min_value=event.low, max_value=event.high)
        self.fields["note"] = forms.CharField(required=False, max_length=5000, widget=forms.Textarea({"rows": 2}))
        self._rubric = keys.digest(repr((event.low, event.high, *event.weights)))[:12]
        self.fields["rubric"] = forms.CharField(required=False, initial=self._rubric, widget=forms.HiddenInput)

    def clean(self) -> None:
        """Marks are sent by position, so those from a page with other criteria would land on the wrong ones."""
        if self.cleaned_data.get("rubric") not in ("", self._rubric):
            self.data = {"note": self.data.get("note"), "rubric": self._rubric}  # to be shown again, without marks
            raise ValidationError("The criteria or the scale have just changed. Reload the page and score again.")

    @staticmethod
    def initial_for(marks: list[float], note: str) -> dict[str, str]:
        return {f"mark{position}": f"{mark:.15g}" for position, mark in enumerate(marks)} | {"note": note}

    @property
    def mark_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.mark_names]

    @property
    def judgment(self) -> tuple[list[float], str]:
        note = re.sub(r"\r\n?", "\n", self.cleaned_data["note"])
        return [self.cleaned_data[name] for name in self.mark_names], note


class PaperForm(ScoreForm, PairForm):
    """A score that the organiser enters for a judge."""


class _Select(forms.Select):
    """Django's own renders a template for every option, which takes a second for a large event."""

    template_name = "web/select.html"
