"""The form that sets up a sample for the demo."""

from __future__ import annotations

from typing import Any

from django import forms

from reva.studies.simulation.population import Population
from reva.web.analysis.reading_form import choice


def _size(label: str, least: int, most: int, usual: int) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, initial=usual)


class DemoForm(forms.Form):
    """Sizes are bounded by what one screen can show."""

    def __init__(self, dealing: str | None, datasets: dict[str, str], **given: Any) -> None:
        super().__init__(**given)
        self._dealing = dealing
        if datasets:
            self.fields["dataset"] = choice("Scores from", datasets, "Generated judges")
        self._sizes = {"items": _size("Items", 4, 100, 40 if dealing else 30)}
        self._sizes["judges"] = _size("Judges", 2, 50, 15 if dealing else 10)
        if dealing:
            self._sizes["load"] = _size("Items a judge", 1, 50, 10)
            self._sizes |= {"rounds": _size("Rounds", 1, 8, 3), "top": _size("Winners", 1, 50, 8)}
        else:
            self._sizes["reviews"] = _size("Reviews an item", 1, 20, 3)
        self.fields.update(self._sizes)
        for name, label in (("bias", "Judges' bias"), ("noise", "Judges' noise")):
            widget = forms.NumberInput({"step": "any", "data-generated": ""})
            usual = getattr(Population, name)
            self.fields[name] = forms.FloatField(label=label, min_value=0, max_value=10, initial=usual, widget=widget)
        widget = forms.NumberInput({"placeholder": "New"})
        self.fields["seed"] = forms.IntegerField(
            label="Seed", min_value=0, max_value=2**31, required=False, widget=widget
        )

    def settings(self) -> dict[str, Any]:
        given = self.cleaned_data
        sizes = {name: given[name] for name in self._sizes}
        return {"dealing": self._dealing, "sizes": sizes, **{name: given[name] for name in ("bias", "noise", "seed")}}
