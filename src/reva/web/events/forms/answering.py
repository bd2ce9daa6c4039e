"""The forms for an answer: a judge's own, the organiser's correction of it, and one from paper."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django import forms
from django.core.exceptions import ValidationError

from reva.web.access import keys
from reva.web.events import log, tables
from reva.web.events.forms.fields import LinesField, MemberField
from reva.web.events.models import Entry, Event, Line, Question

MOST_BUTTONS = 11  # a longer scale is typed
CHOICES = {"first": [1.0, 2.0], "tie": [1.0, 1.0], "second": [2.0, 1.0]}


class AnswerForm(forms.Form):
    """A mark for each criterion, a choice between two `entries`, or a place for each of several; and a note."""

    def __init__(self, event: Event, entries: Sequence[Entry] = (), saved: Line | None = None, **options: Any) -> None:
        super().__init__(**options)
        self.is_choice = event.ask in (Event.Ask.PAIR, Event.Ask.WALK) and bool(entries)
        is_step = "choice" in self.data or not saved  # A correction may reorder them all, and a resend may not.
        self.is_placing = event.is_placing and len(entries) > 2 and is_step
        self.low, self.high = (event.low, event.high) if event.is_scored else (1, len(entries))
        self.has_buttons = self.high - self.low < MOST_BUTTONS
        names = [] if self.is_choice or self.is_placing else [one.name for one in entries]
        labels = list(event.weights) if event.is_scored else names
        self.mark_names = [f"mark{position}" for position in range(len(labels))]
        for name, label in zip(self.mark_names, labels, strict=True):
            self.fields[name] = forms.FloatField(label=label, min_value=self.low, max_value=self.high)
        if self.is_choice:
            choices = list(zip(CHOICES, (entries[0].name, "Too close to call", entries[1].name), strict=True))
            self.fields["choice"] = forms.ChoiceField(label="The better one", choices=choices, widget=forms.RadioSelect)
        if self.is_placing:
            self.fields["choice"] = forms.IntegerField(label="Its place", min_value=1, max_value=len(entries))
        self.fields["note"] = LinesField(required=False, max_length=5000, widget=forms.Textarea({"rows": 2}))
        self._rubric = keys.digest(repr((event.low, event.high, *event.weights) if event.is_scored else event.ask))[:12]
        self.fields["rubric"] = forms.CharField(required=False, initial=self._rubric, widget=forms.HiddenInput)
        if saved:
            marks = {f"mark{position}": f"{mark:.15g}" for position, mark in enumerate(saved.marks)}
            choice = next((name for name, places in CHOICES.items() if places == saved.marks), None)
            self.initial = {**self.initial, **marks, "choice": choice, "note": saved.note}

    def clean(self) -> None:
        """Marks are sent by position, so those from a page with other criteria would land on the wrong ones."""
        if self.cleaned_data.get("rubric") not in ("", self._rubric):
            self.data = {"note": self.data.get("note"), "rubric": self._rubric}  # to be shown again, without marks
            raise ValidationError("The criteria or the scale have just changed. Reload the page and score again.")

    @property
    def mark_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.mark_names]

    @property
    def answer(self) -> log.Answer:
        given = self.cleaned_data
        if self.is_placing:
            others = [float(place) for place in range(1, self.high + 1) if place != given["choice"]]
            return [*others, float(given["choice"])], given["note"]
        return CHOICES[given["choice"]] if self.is_choice else [given[name] for name in self.mark_names], given["note"]


class CorrectionForm(AnswerForm):
    """A score may also have been given to the wrong entry."""

    def __init__(self, event: Event, entries: Sequence[Entry], saved: Line, **options: Any) -> None:
        super().__init__(event, entries, saved, **options)
        if event.is_scored:
            self.fields["entry"] = MemberField(
                event.entries, initial=entries[0], help_text="Choose another to move the score there."
            )


class PaperForm(AnswerForm):
    """An answer that the organiser enters for a judge. A comparison's entries are chosen best first."""

    def __init__(self, event: Event, **options: Any) -> None:
        super().__init__(event, **options)
        self._event, labels = event, {"entry": "Entry"}
        if event.is_ordered:
            labels = {place: place.capitalize() for place in tables.PLACES[: event.order_size]}
        elif not event.is_scored:
            labels = {"first": "The better entry", "second": "The other entry"}
            self.fields["tie"] = forms.BooleanField(label="They were too close to call", required=False)
        self._entries = list(labels)
        self.fields["judge"] = MemberField(event.judges)
        for position, (name, label) in enumerate(labels.items()):
            self.fields[name] = MemberField(event.entries, label=label, required=position < 2)
        self.order_fields(["judge", *labels, "tie"])

    @property
    def judgment(self) -> tuple[Question, log.Answer]:
        given, (marks, note) = self.cleaned_data, self.answer
        shown = [given[name].pk for name in self._entries if given[name]]
        places = CHOICES["tie"] if given.get("tie") else [float(place) for place in range(1, len(shown) + 1)]
        return (given["judge"].pk, *shown), (marks if self._event.is_scored else places, note)
