"""The organiser's forms for an event, its lists and its rounds."""

from __future__ import annotations

import math
import re
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import Model

from reva.web.events import edits, roster
from reva.web.events.forms.fields import CriteriaField, FilesField, LinesField, MemberField, NamesField
from reva.web.events.models import MOST_TEXT, Entry, Event, Judge

_WEIGHTED = re.compile(r"(?i)(?:[:*\u00d7]|\bx)\s*[\d.,]+\W*$|\d\s*%")
_WORK = "A PDF, an image or a .txt file."


class EditForm(forms.ModelForm):  # type: ignore[type-arg]
    """Never saves: its `values` are set under the event's lock. It remembers what it `shown`, for `edits.changed`."""

    shown = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, of: Model | None = None, **options: Any) -> None:
        self._own = list(self._meta.fields or ())
        initial = edits.values(of, self._own) if of else {}
        super().__init__(initial=initial | {"shown": initial} if of else {}, **options)
        for name in self._own:
            if isinstance(field := self.fields[name], forms.IntegerField):
                limits = [check.limit_value for check in self.instance._meta.get_field(name)._validators]
                field.widget.attrs |= dict(zip(("min", "max"), limits, strict=True))

    def clean_shown(self) -> dict[str, Any] | None:
        return shown if isinstance(shown := self.cleaned_data["shown"], dict) else None

    @property
    def values(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self._own}


class EventForm(EditForm):
    criteria = CriteriaField(initial=[["Score", 1]], help_text="A weight of 2 counts twice as much as a weight of 1.")

    class Meta:
        model = Event
        fields = (
            *("name", "ask", "criteria", "low", "high", "prompt", "order_size", "top", "track_top"),
            *("aim_at_tracks", "mode", "min_reviews", "release_minutes"),
        )
        widgets: ClassVar = {"ask": forms.RadioSelect, "mode": forms.RadioSelect}
        labels: ClassVar = {name: edits.label(name).capitalize() for name in fields} | {
            "name": "Name of the event",
            "aim_at_tracks": "Aim reviews at each track's winners, not the overall ones",
        }
        help_texts: ClassVar = {
            "prompt": "Such as: Which essay makes its case better?",
            "min_reviews": "Further ones go where they matter.",
            "release_minutes": "After that, another judge may be sent there.",
        }

    def clean_criteria(self) -> list[list[Any]]:
        criteria: list[list[Any]] = self.cleaned_data["criteria"]
        for name, weight in criteria:
            if weight == 1 and _WEIGHTED.search(name) and name not in dict(self.initial.get("criteria", ())):
                raise ValidationError(f"{name!r} would have the weight 1. Put its weight in the box beside its name.")
        return criteria

    def clean(self) -> None:
        if self.cleaned_data.get("low", -math.inf) >= self.cleaned_data.get("high", math.inf):
            self.add_error("high", "This must be above the lowest score.")
        if (self.cleaned_data.get("ask"), self.cleaned_data.get("mode")) == (Event.Ask.PLACE, Event.Mode.ROUNDS):
            self.add_error("mode", "Each entry is placed in the order before it, so this way is dealt continuously.")


class EntryForm(EditForm):
    tracks = NamesField(required=False, max_length=2000, help_text="Separate several with semicolons.")
    url = forms.URLField(label="Web page", required=False, max_length=500, assume_scheme="https")
    text = LinesField(required=False, max_length=MOST_TEXT, widget=forms.Textarea({"rows": 3}))
    people = NamesField(
        label="Authors", required=False, max_length=5000, help_text="Names or addresses. None of them will judge it."
    )
    work = forms.FileField(label="File", required=False, help_text=_WORK)

    field_order = ("name", "table", "tracks", "url", "text", "work", "people")

    class Meta:
        model = Entry
        fields = ("name", "table", "tracks", "url", "text", "people")
        labels: ClassVar = {"name": "Title"}


class JudgeForm(EditForm):
    tracks = NamesField(required=False, max_length=2000, help_text="Separate with semicolons. Blank for all entries.")

    class Meta:
        model = Judge
        fields = ("name", "load", "tracks", "email")
        help_texts: ClassVar = {
            "load": "The most tasks in all. Blank for no limit.",
            "email": "Only to tell which entries are this judge's own.",
        }


class ImportForm(forms.Form):
    text = forms.CharField(label="Paste", required=False, strip=False, widget=forms.Textarea({"rows": 5}))
    file = forms.FileField(label="Or choose a file", required=False)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["text"].strip()) == bool(self.cleaned_data["file"]):
            raise ValidationError("Paste a list or choose a file: one of the two.")


class WorkForm(forms.Form):
    works = FilesField(
        label="Files",
        allow_empty_file=True,
        help_text=f"{_WORK} Each goes to the entry that has its name, or makes one.",
    )


class TrackForm(forms.Form):
    new = forms.CharField(label="New name", max_length=200, help_text="Give another track's name to merge the two.")

    def __init__(self, event: Event, **options: Any) -> None:
        super().__init__(**options)
        self.tracks = roster.all_tracks(event)
        self.fields["old"] = forms.ChoiceField(label="Track", choices=[(track, track) for track in self.tracks])
        self.order_fields(["old"])

    def clean_new(self) -> str:
        if ";" in (name := " ".join(self.cleaned_data["new"].split())):
            raise ValidationError("A semicolon separates tracks, so a name cannot hold one.")
        return name


class ConflictForm(forms.Form):
    def __init__(self, event: Event, **options: Any) -> None:
        super().__init__(**options)
        self.fields |= {"judge": MemberField(event.judges), "entry": MemberField(event.entries)}


class RoundForm(forms.Form):
    each = forms.IntegerField(label="Entries for each judge", min_value=1, max_value=1000)
    strategy = forms.ChoiceField(
        choices=[("adaptive", "Adaptive"), ("layered", "Layered"), ("random", "Random")],
        help_text="Adaptive aims where a review matters most. Layered gives a judge entries that rank close together.",
    )

    def __init__(self, event: Event, **options: Any) -> None:
        super().__init__(**options)
        if not event.is_scored:
            self.fields["each"].label = f"{event.noun.capitalize()}s for each judge"
            del self.fields["strategy"]
