"""The form that says how to read a data set: what the command takes as flags."""

from __future__ import annotations

import inspect
import re
from typing import Any

from django import forms

from reva.core.recency import KINDS as RECENCIES
from reva.reading.read import KINDS

COLUMNS = {
    "judge": "Judge",
    "item": "Item",
    "score": "Score",
    "rank": "Rank",
    "a": "Side A",
    "b": "Side B",
    "score_a": "Points of A",
    "score_b": "Points of B",
    "winner": "Winner",
    "loser": "Loser",
    "result": "Result",
    "date": "Date",
    "neutral": "Neutral ground",
    "title": "Title",
    "criterion": "Criterion of the row",
    "weight": "Weight",
}
_MAIN = {"kind", "sheet", "teams", "judge", "item", "score", "rank", "a", "b", "score_a", "score_b", "winner"}
_MAIN |= {"lower_is_better"}
_BY_DATE = {"since", "recency", "half_life"}
_ANY_FILE = {"kind", "sheet", "encoding", "case_sensitive"}
_FIXED_LAYOUTS = {"preflib": {"encoding", "case_sensitive"}, "massey": _ANY_FILE | _BY_DATE | {"teams"}}
_FLAG = re.compile(r"--([a-z]+(?:-[a-z]+)*)")


def choice(label: str, values: Any, blank: str, help_text: str = "") -> forms.ChoiceField:
    pairs = values.items() if isinstance(values, dict) else ((value, value) for value in values)
    return forms.ChoiceField(label=label, choices=[("", blank), *pairs], required=False, help_text=help_text)


def _text(label: str, help_text: str) -> forms.CharField:
    return forms.CharField(label=label, help_text=help_text, required=False, max_length=2000)


class ReadingForm(forms.Form):
    """Its choices come from a preview. Fields for all kinds are there, and those of the chosen kind count."""

    def __init__(self, preview: dict[str, Any], options: dict[str, Any], **bound: Any) -> None:
        super().__init__(initial={"kind": preview["kind"]} | options, **bound)
        self.layout, self._guess = preview["layout"], None if "kind" in options else preview["kind"]
        self._doubt, columns = preview.get("doubt", ""), preview["columns"]
        kinds = [(kind, kind.capitalize()) for kind in KINDS]
        fields: dict[str, forms.Field] = {
            "kind": forms.ChoiceField(label="The file holds", choices=kinds),
            "sheet": choice("Sheet", preview["sheets"], "Automatic"),
            "teams": forms.FileField(label="Teams file", required=False, help_text="The names for Massey's numbers."),
            **{name: choice(label, columns, "Automatic") for name, label in COLUMNS.items()},
            "grades": _text("Grades", "From best to worst, as A,B,C; or A=4,B=3."),
            "weights": _text("Criteria's weights", "Such as Impact=2,Design=1."),
            "day_first": choice("01/02/2024 is", {"day": "1 February", "month": "2 January"}, "Automatic"),
            "since": _text("Games since", "Such as 2024-08-01."),
            "recency": choice("Favour later games", RECENCIES.keys(), "No"),
            "half_life": forms.FloatField(label="Half-life in days", required=False),
            "encoding": _text("Encoding", "Such as cp1250, if names look wrong."),
            "lower_is_better": forms.BooleanField(label="Lower is better", required=False),
            "case_sensitive": forms.BooleanField(label="Keep apart names that differ by case", required=False),
            "criteria": forms.MultipleChoiceField(
                label="Criteria to average, in place of one score",
                choices=[(name, name) for name in columns],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            ),
        }
        offered = set().union(*map(self._options_of, KINDS))
        offered -= {"sheet"} if len(preview["sheets"]) < 2 else set()
        offered -= set() if columns else {*COLUMNS, "criteria"}
        self.fields.update({name: field for name, field in fields.items() if name in offered})

    def _options_of(self, kind: str) -> set[str]:
        if self.layout:
            return _FIXED_LAYOUTS[self.layout] - {"kind"}
        own = {"scores": {"weights"}, "games": _BY_DATE}.get(kind, set())
        return _ANY_FILE | own | set(inspect.signature(KINDS[kind]).parameters)

    @property
    def doubt(self) -> str:
        """The reader's message, with this form's labels for the command's flags."""
        return self.worded(self._doubt)

    def worded(self, message: str) -> str:
        def label(flag: re.Match[str]) -> str:
            field = self.fields.get(_field_of(flag[1]))
            return flag[0] if field is None else f"“{str(field.label).partition(',')[0]}”"

        return _FLAG.sub(label, message)

    def groups(self) -> dict[str, list[dict[str, Any]]]:
        """The `main` fields, which are the usual ones and any that is set or in doubt, and `more`."""
        doubted = set(map(_field_of, _FLAG.findall(self._doubt)))
        groups: dict[str, list[dict[str, Any]]] = {"main": [], "more": []}
        for field in self:
            is_main = field.name in _MAIN | doubted or field.value() or field.errors
            marks = [f"for-{kind}" for kind in KINDS if field.name in self._options_of(kind)]
            marks += ["doubted"] * (field.name in doubted) + ["whole-row"] * (field.name == "criteria")
            groups["main" if is_main else "more"].append({"field": field, "marks": " ".join(marks)})
        return groups

    def options(self) -> dict[str, Any]:
        """What was set. The kind stays open while nothing rests on it, as another sheet may hold another."""
        kind = self.cleaned_data.get("kind", "scores")
        wanted = self._options_of(kind) - {"teams"}
        given = {name: v for name, v in self.cleaned_data.items() if name in wanted and (v or type(v) is float)}
        if given.get("sheet") != self.initial.get("sheet"):  # the columns were the other sheet's
            return {name: value for name, value in given.items() if name not in (*COLUMNS, "criteria", "kind")}
        if kind == self._guess and given.keys() <= _ANY_FILE:
            given.pop("kind", None)
        return given


def _field_of(flag: str) -> str:
    return "day_first" if flag == "month-first" else flag.replace("-", "_")
