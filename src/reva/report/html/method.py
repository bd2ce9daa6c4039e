"""A method and its settings in plain words."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from reva.ranking.registry import find_method
from reva.report.html.parts import in_words

_SAID_ELSEWHERE = {"method", "options", "top", "input", "lower_is_better", "within", "groups", "grouped_by"}
_SAID_ELSEWHERE |= {"reliability", "covariates", "learned"}  # The notes give their gist.
_ONLY_IF_FOUND = {"advantage", "tie_odds", "cluster_sd"}
_FINDINGS = {
    "converged": "The calculation settled",
    "optimal": "Proved to be the best order",
    "objective": "Cost of this order",
    "bound": "No order can cost less than",
    "quality_sd": "Typical real difference from the average",
    "leniency_sd": "Typical leniency of a judge",
    "noise_sd": "Typical noise in one score",
    "noise": "Typical luck in one margin",
    "timed_out": "The time limit cut the search short",
    "unlisted": "Items missing from a list count as",
    "advantage": "Worth of being at home or shown first",
    "home_advantage": "Worth of being at home",
    "as_of": "The ratings are for",
    "tie_odds": "Odds of a draw against each side's win, between equals",
    "cluster_sd": "Typical effect of a prompt on an item",
    "prior_games": "Average games added to each record",
}


def method_view(info: Mapping[str, Any]) -> dict[str, Any]:
    method = find_method(info["method"])
    settings = [
        (
            name,
            "not set" if value is None else in_words(value),
            method.options[name].help.replace("`", ""),
            value != method.options[name].default,
        )
        for name, value in info["options"].items()
    ]
    findings = [
        (_FINDINGS.get(name) or name.replace("_", " ").capitalize(), in_words(_rounded(name, value)))
        for name, value in info.items()
        if name not in _SAID_ELSEWHERE and (value or name not in _ONLY_IF_FOUND)
    ]
    paragraphs = method.description.replace("`", "").split("\n\n")
    return {"name": method.name, "paragraphs": paragraphs, "settings": settings, "findings": findings}


def _rounded(name: str, value: object) -> object:
    """Three figures are all that an estimate deserves. An order's cost is exact."""
    return float(f"{value:.3g}") if isinstance(value, float) and name not in ("objective", "bound") else value
