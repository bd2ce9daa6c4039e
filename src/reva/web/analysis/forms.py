"""The forms for uploading and ranking."""

from __future__ import annotations

from typing import Any

from django import forms

from reva.core.errors import RevaError
from reva.ranking.options import Option
from reva.ranking.registry import Method, methods
from reva.web.analysis.reading_form import choice

_SHARED = ("top", "within", "unlisted", "seed", "test_from", "reliability")


class UploadForm(forms.Form):
    file = forms.FileField(label="File")


class MethodsForm(forms.Form):
    """The methods that suit a data set, each with the options that the registry lists."""

    prefix = "ranking"

    def __init__(self, preview: dict[str, Any], last: dict[str, Any] | None, **bound: Any) -> None:
        """`last` are the `settings` that were last sent, to start from."""
        suited, self._own_family, self._default = preview["methods"], preview["kind"], preview["default"]
        self._methods = [method for name, method in methods().items() if name in suited]
        self._methods.sort(key=lambda method: (method.name != self._default, method.family != self._own_family))
        earlier = {name: own for name, own in (last or {}).get("methods", ()) if name in suited}
        initial = {"methods": list(earlier) or [self._default], **(last or {}).get("shared", {})}
        initial |= {f"{name}-{option}": value for name, own in earlier.items() for option, value in own.items()}
        super().__init__(initial=initial, **bound)
        self.fields["methods"] = forms.MultipleChoiceField(
            choices=[(name, name) for name in suited], error_messages={"required": "Choose at least one method."}
        )
        self.fields["top"] = forms.IntegerField(label="How many can win", min_value=1, max_value=10**9, required=False)
        if preview["columns"] and not preview["layout"]:
            self.fields["within"] = choice("Rank each group of", preview["columns"], "No groups")
        if preview["kind"] == "lists":
            self.fields["unlisted"] = choice(
                "What a list leaves out is", {"last": "Last", "unseen": "Unseen"}, "Automatic"
            )
        if preview["kind"] == "games":
            hint = "With several methods: a date, such as 2025-03-01."
            self.fields["test_from"] = forms.CharField(label="Test picks from", required=False, help_text=hint)
        self.fields["seed"] = forms.IntegerField(label="Seed, for ties", min_value=0, max_value=2**31, required=False)
        self.fields["reliability"] = forms.BooleanField(
            label="Report reliability", required=False, help_text="With one method: separation and split-half."
        )
        for method in self._methods:
            self.fields.update({name: _field(option) for name, option in _options(method).items()})

    def shared(self) -> list[forms.BoundField]:
        return [self[name] for name in _SHARED if name in self.fields]

    def groups(self) -> dict[str, list[dict[str, Any]]]:
        """The `main` methods, which were made for this kind of data or are chosen, and `more`."""
        groups: dict[str, list[dict[str, Any]]] = {"main": [], "more": []}
        for method in self._methods:
            options = [self[name] for name in _options(method)]
            is_chosen = method.name in (self["methods"].value() or ())
            row = {"method": method, "options": options, "is_chosen": is_chosen}
            row |= {"is_default": method.name == self._default, "is_set": any(field.value() for field in options)}
            is_main = is_chosen or method.family == self._own_family or method.name == self._default
            groups["main" if is_main else "more"].append(row)
        return groups

    def clean(self) -> dict[str, Any]:
        for method in self._chosen():
            for name, option in _options(method).items():
                try:
                    if self.cleaned_data.get(name):
                        option.check(self.cleaned_data[name])
                except RevaError as error:
                    self.add_error(name, str(error))
        if self.cleaned_data.get("test_from") and len(self._chosen()) < 2:
            self.add_error("test_from", "Choose two methods or more, whose picks are then compared.")
        if self.cleaned_data.get("reliability") and len(self._chosen()) > 1:
            self.add_error("reliability", "Choose one method, whose reliability is then reported.")
        return self.cleaned_data

    def settings(self) -> dict[str, Any]:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        chosen = [
            [method.name, {option.name: given[name] for name, option in _options(method).items() if name in given}]
            for method in self._chosen()
        ]
        return {"methods": chosen, "shared": {name: given[name] for name in _SHARED if name in given}}

    def _chosen(self) -> list[Method]:
        return [method for method in self._methods if method.name in self.cleaned_data.get("methods", ())]


def _options(method: Method) -> dict[str, Option]:
    return {f"{method.name}-{name}": option for name, option in method.options.items() if name not in _SHARED}


def _field(option: Option) -> forms.Field:
    """Blank is the default. Values stay text, which the option itself parses."""
    label, usual = option.name.replace("_", " ").capitalize(), str(option.default).lower()
    if option.kinds == (bool,):
        return choice(label, ("yes", "no"), f"Default: {'yes' if option.default else 'no'}", option.help)
    if option.choices and option.expects == " or ".join(option.choices):
        return choice(label, option.choices, f"Default: {usual}", option.help)
    widget = forms.TextInput({"placeholder": "Automatic" if option.default is None else usual})
    return forms.CharField(
        label=label, help_text=option.help.replace("`", ""), required=False, max_length=500, widget=widget
    )
