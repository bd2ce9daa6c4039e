"""The form that says how to read a data set. It has a field for each option that `reva.read` declares."""

from __future__ import annotations

from typing import Any

from django import forms
from django.utils.safestring import SafeString

from reva.core.notes import typed
from reva.reading.options import KINDS, OPTIONS, Option

_MAIN = {"kind", "sheet", "judge", "item", "score", "rank", "a", "b", "score_a", "score_b", "winner"}
_MAIN |= {"lower_is_better", "teams"}
_TICKED = {"keep", "ignore"}  # Columns that people choose by the handful.
_ANY_FILE = {"kind", "sheet", "encoding", "case_sensitive"}
_FIXED_LAYOUTS = {
    "preflib": {"encoding", "case_sensitive"},
    "massey": {"encoding", "case_sensitive", "teams", "since", "recency", "half_life"},
}


def choice(label: str, values: Any, blank: str, help_text: str = "") -> forms.ChoiceField:
    pairs = values.items() if isinstance(values, dict) else ((value, value) for value in values)
    return forms.ChoiceField(label=label, choices=[("", blank), *pairs], required=False, help_text=help_text)


class ReadingForm(forms.Form):
    """Its choices come from a preview. Fields for all kinds are there, and those of the chosen kind count.

    `options` are as typed, but for the criteria, which are pairs of a name and a weight.
    """

    def __init__(self, preview: dict[str, Any], options: dict[str, Any], **bound: Any) -> None:
        super().__init__(initial={"kind": preview["kind"]} | options, **bound)
        self._fixed, self._guess = preview["layout"], None if "kind" in options else preview["kind"]
        self._doubted = set(preview.get("doubted", ()))
        for name in OPTIONS.keys() & options.keys():
            if OPTIONS[name].type == "texts":
                self.initial[name] = "\n".join(_several(options[name]))
        offered = set().union(*map(self._options_of, KINDS)) - {"criteria"}
        if len(preview["sheets"]) < 2:
            offered.discard("sheet")
        for name, option in OPTIONS.items():
            if name in offered and (preview["columns"] or not option.type.startswith("column")):
                # A column that was chosen stays on show, also if this sheet lacks it.
                columns = list(dict.fromkeys([*preview["columns"], *_several(options.get(name, ()))]))
                self.fields[name] = _field(option, preview["sheets"] if name == "sheet" else columns)

        weights = dict(options.get("criteria", ()))
        named = [*preview.get("criteria", preview["columns"]), *weights] if not self._fixed else []
        self._criteria = list(dict.fromkeys(named))
        for at, name in enumerate(self._criteria):
            self.fields[f"criterion-{at}"] = forms.BooleanField(label=name, required=False, initial=name in weights)
            box = forms.NumberInput({"step": "any", "placeholder": "1", "aria-label": f"Weight of {name}"})
            weight = None if float(weights.get(name, 1)) == 1 else f"{float(weights[name]):g}"
            self.fields[f"weight-{at}"] = forms.FloatField(min_value=0, required=False, initial=weight, widget=box)

    def _options_of(self, kind: str) -> set[str]:
        if self._fixed:
            return _FIXED_LAYOUTS[self._fixed]
        return {name for name, option in OPTIONS.items() if kind in option.kinds and option.type != "file"}

    def groups(self) -> dict[str, list[dict[str, Any]]]:
        """The `main` fields, which are the usual ones and any that is set or in doubt, and `more`."""
        groups: dict[str, list[dict[str, Any]]] = {"main": [], "more": []}
        for field in (self[name] for name in OPTIONS if name in self.fields):
            marks = [f"for-{kind}" for kind in KINDS if field.name in self._options_of(kind)]
            marks += [
                mark for mark, names in (("doubted", self._doubted), ("whole-row", _TICKED)) if field.name in names
            ]
            is_set = field.value() not in (None, "", "unknown", [], [""]) and (
                field.value() or OPTIONS[field.name].type == "yes-no"
            )
            is_main = field.name in _MAIN | self._doubted or is_set or field.errors
            groups["main" if is_main else "more"].append({"field": field, "marks": " ".join(marks)})
        return groups

    def criteria(self) -> dict[str, Any]:
        rows = [(self[f"criterion-{at}"], self[f"weight-{at}"]) for at in range(len(self._criteria))]
        return {"rows": rows, "is_open": "criteria" in self._doubted or any(tick.value() for tick, _ in rows)}

    def options(self) -> dict[str, Any]:
        """Just what the form shows. The kind stays open while nothing rests on it, as a sheet may hold another."""
        sent = self.cleaned_data
        kind = sent.get("kind", self._guess or "scores")
        given = {name: sent[name] for name in self._options_of(kind) & sent.keys() if OPTIONS[name].type != "file"}
        given |= {name: text.splitlines() for name, text in given.items() if OPTIONS[name].type == "texts"}
        if kind == "scores":
            weights = {name: sent[f"weight-{at}"] for at, name in enumerate(self._criteria) if sent[f"criterion-{at}"]}
            given["criteria"] = [[name, 1 if weight is None else weight] for name, weight in weights.items()]
        given = {name: value for name, value in given.items() if _is_given(OPTIONS[name], value)}
        if kind == self._guess and given.keys() <= _ANY_FILE:
            given.pop("kind", None)
        return given


def described(options: dict[str, Any]) -> list[str]:
    """Settings in a few words each, to tell one report from another."""
    shown = {name: dict(value) if name == "criteria" else value for name, value in options.items() if name != "kind"}
    return [name.replace("_", " ") + ("" if value is True else f": {typed(value)}") for name, value in shown.items()]


def _is_given(option: Option, value: Any) -> bool:
    return value not in (None, "", []) and (value is not False or option.type == "yes-no")


def _several(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value) if isinstance(value, list | tuple) else []


def _field(option: Option, columns: list[str]) -> forms.Field:
    shared: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
    pairs = [(name, name) for name in option.choices or columns]
    if option.name == "kind":
        return forms.ChoiceField(label="The file holds", choices=[(kind, kind.capitalize()) for kind in KINDS])
    if option.name in _TICKED:
        return _Columns(choices=pairs, widget=forms.CheckboxSelectMultiple, **shared)
    if option.type == "columns":
        return _Columns(choices=[("", "Automatic"), *pairs], widget=_Selects, **shared)
    if option.type in ("column", "choice") or option.name == "sheet":
        return forms.ChoiceField(choices=[("", "Automatic"), *pairs], **shared)
    if option.type == "yes-no":
        answers = [("unknown", "Automatic"), ("true", "Yes"), ("false", "No")]
        field = forms.NullBooleanField(**shared)
        field.widget.choices = answers
        return field
    if option.type in ("text", "texts"):
        lines = forms.Textarea({"rows": 1}) if option.repeats else None
        return forms.CharField(max_length=2000, widget=lines, **shared)
    kinds: dict[str, type[forms.Field]] = {"number": forms.FloatField, "file": forms.FileField}
    return kinds.get(option.type, forms.BooleanField)(**shared)


class _Columns(forms.MultipleChoiceField):
    def clean(self, value: Any) -> Any:
        return super().clean(list(dict.fromkeys(filter(None, value or ()))))


class _Selects(forms.Select):
    """A list to choose a column from and, once one is chosen, another for a further column."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return list(data.getlist(name))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        first, *others = [*filter(None, _several(value)), ""]
        further = forms.Select({"aria-label": f"Further column for {name}"}, [("", "and…"), *list(self.choices)[1:]])
        lists = [super().render(name, first, attrs, renderer), *(further.render(name, one) for one in others)]
        return SafeString("".join(lists))
