"""The forms for rules, a draw and feedback. The first has a field for each option that `reva.decide` declares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.text import capfirst

from reva.core.errors import RevaError
from reva.decision.options import OPTIONS, Rule
from reva.web.deciding.models import Decision

# Any option that is not named here goes under the last heading.
_HEADINGS = {
    "Places and money": ("among", "top", "budget", "cost", "fill", "entries", "keep_entries"),
    "Groups and single entries": ("quotas", "within", "include", "exclude", "min_rating"),
    "A lottery at the line": ("lottery", "level"),
    "Grades, in place of winners": ("bands", "anchors"),
    "The report": (),
}


class RulesForm(forms.Form):
    """It asks for no seed: the probabilities are shown first, and the draw is a step of its own."""

    entries = forms.FileField(
        label="List of entries", required=False, help_text="A table with their costs, groups or addresses, if needed."
    )

    def __init__(self, last: Decision | None, tracks: Sequence[str] = (), **bound: Any) -> None:
        super().__init__(initial=last.rules if last else None, **bound)
        self.fields.update({name: _field(rule) for name, rule in OPTIONS.items() if name != "seed"})
        if tracks:
            self.fields["among"] = forms.ChoiceField(
                choices=[("", "All entries"), *((track, track) for track in tracks)],
                help_text="A track is decided by its own standings.",
                required=False,
            )
        if last and last.entries_name:
            self.fields["keep_entries"] = forms.BooleanField(
                label=f"Use {last.entries_name} again", required=False, initial=True
            )

    def sections(self) -> list[dict[str, Any]]:
        unplaced = [name for name in self.fields if not any(name in names for names in _HEADINGS.values())]
        sections = []
        for at, (heading, names) in enumerate(_HEADINGS.items()):
            fields = [self[name] for name in names or unplaced if name in self.fields]
            is_open = at == 0 or any(field.value() or field.errors for field in fields)
            sections.append({"heading": heading, "fields": fields, "is_open": is_open})
        return sections

    def clean(self) -> None:
        for name, typed in self.rules().items():
            try:
                OPTIONS[name].check(typed)
            except RevaError as error:
                self.add_error(name, capfirst(str(error)))

    def rules(self) -> dict[str, Any]:
        return {name: typed for name, typed in self.cleaned_data.items() if name in OPTIONS and typed}


def _field(rule: Rule) -> forms.Field:
    shared: dict[str, Any] = {"label": rule.label, "required": False, "help_text": rule.help}
    if rule.kind == "switch":
        return forms.BooleanField(**shared)
    if rule.kind == "choice":
        return forms.ChoiceField(choices=[("", "None"), *((one, one.capitalize()) for one in rule.choices)], **shared)
    shared["help_text"] += f" {'One a line, such as' if rule.kind == 'list' else 'Such as'} {rule.example}."
    return forms.CharField(
        max_length=100_000, widget=forms.Textarea({"rows": 2}) if rule.kind == "list" else None, **shared
    )


class DrawForm(forms.Form):
    seed = forms.CharField(
        max_length=500,
        help_text="Public text that nobody could know when the probabilities were announced, such as a lotto result.",
    )


class FeedbackForm(forms.Form):
    def __init__(self, decision: Decision, **bound: Any) -> None:
        super().__init__(**bound)
        if columns := dict(decision.summary["comments"]):
            self.fields["comments"] = forms.MultipleChoiceField(
                label="Comments to pass on",
                choices=[(name, name) for name in columns],
                initial=[name for name, is_for_entrants in columns.items() if is_for_entrants],
                help_text="Tick only what the judges wrote for the entrants to read.",
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )
