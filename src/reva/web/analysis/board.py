"""Lay a demo's result out for its page."""

from __future__ import annotations

from collections import Counter
from typing import Any

SHADES = 6


def board(result: dict[str, Any], round_: int) -> dict[str, Any]:
    """The state after a round, counted from 1. Items are numbered in their true order."""
    steps, items = result["steps"], result["items"]
    verdicts = steps[round_ - 1]["verdicts"]
    least = min(verdict["errors"]["kendall"] for verdict in verdicts)
    truth = {"method": "True ranking", "order": range(len(items)), "ranks": result["true_ranks"]}
    return {
        "source": result["source"],
        "top": result["top"],
        "items": items,
        "errors": [_errors(v["method"], v["errors"]) | {"is_best": v["errors"]["kendall"] == least} for v in verdicts],
        "lists": [_list(result, verdict) for verdict in (truth, *verdicts)],
        "rivals": [_errors(dealing, errors) for dealing, errors in sorted(result["rivals"].items())],
        "history": [_history(steps[:number]) for number in range(1, round_ + 1)],
        **_grid(result, round_),
    }


def _errors(name: str, errors: dict[str, float]) -> dict[str, Any]:
    found = f"{round(errors['found'], 1):g}" if "found" in errors else None
    return {"name": name, "found": found} | {key: f"{errors[key]:.1%}" for key in ("kendall", "weighted_kendall")}


def _history(steps: list[dict[str, Any]]) -> dict[str, Any]:
    errors = [_errors(verdict["method"], verdict["errors"]) for verdict in steps[-1]["verdicts"]]
    return {"scores": sum(len(step["added"]) for step in steps), "errors": errors}


def _list(result: dict[str, Any], verdict: dict[str, Any]) -> dict[str, Any]:
    size, true_ranks = len(result["items"]), result["true_ranks"]
    rows = [
        {"rank": rank, "name": result["items"][item], "true": true_ranks[item]}
        | {"shade": (size - true_ranks[item]) * SHADES // size}
        for item, rank in zip(verdict["order"], verdict["ranks"], strict=True)
    ]
    return {"name": verdict["method"], "rows": rows}


def _grid(result: dict[str, Any], round_: int) -> dict[str, Any]:
    scores = [score for step in result["steps"] for _, _, score in step["added"]]
    low, span = min(scores), max(scores) - min(scores) or 1
    decimals = 0 if span > 12 else 1
    cells = {
        (item, judge): {
            "text": f"{round(score, decimals):zg}",
            "shade": min(int((score - low) / span * SHADES), SHADES - 1),
            "is_earlier": number < round_,
        }
        for number, step in enumerate(result["steps"][:round_], 1)
        for item, judge, score in step["added"]
    }
    items, counts = range(len(result["items"])), Counter(item for item, _ in cells)
    rows = [(name, [cells.get((item, judge)) for item in items]) for judge, name in enumerate(result["judges"])]
    return {"grid": rows, "counts": [counts[item] for item in items], "scores": len(cells)}
