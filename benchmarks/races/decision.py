"""From a ranking of 10,000 entries to a decision, and to its record."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import polars as pl
from race import Race
from score_panels import dealt_at_random, generated

import reva

Call = tuple[reva.Ranking, pl.DataFrame]
FIELDS = {"field": {"Life": (450, 600), "Social": (300, 500), "Physical": (0, 250)}}
CROSSED = FIELDS | {"stage": {"early": (700, None)}}
MONEY = {"budget": 3e8, "cost": "amount"}


def call(seed: int, size: int = 10_000) -> Call:
    rng = np.random.default_rng(seed)
    ranking = reva.rank(reva.Scores(generated(rng, dealt_at_random(rng, size, size // 5, 3)).frame()))
    entries = {
        "item": ranking.data.items,
        "field": rng.choice(["Life", "Social", "Physical", "Arts", "Health"], size),
        "stage": rng.choice(["early", "middle", "late"], size),
        "amount": rng.integers(50_000, 350_000, size),
    }
    return ranking, pl.DataFrame(entries)


def decided(given: Call, **rules: Any) -> reva.Decision:
    return reva.decide(given[0], entries=given[1], seed="race", **rules)


def race(job: str, **rules: Any) -> Race:
    return Race(f"10,000 entries, {job}", call, partial(decided, **rules), budget=2)


RACES = [
    race("quotas and equal lots", top=1500, quotas=FIELDS, lottery="equal"),
    race("quotas and a lottery by chance", top=1500, quotas=FIELDS, lottery="chance"),
    race("a budget, quotas and equal lots", **MONEY, quotas=FIELDS, lottery="equal", fill=True),
    race("quotas on two columns and equal lots", top=1500, quotas=CROSSED, lottery="equal"),
    race("a budget, quotas on two columns and equal lots", **MONEY, quotas=CROSSED, lottery="equal"),
    Race(
        "10,000 entries, a record written and verified",
        lambda seed: decided(call(seed), top=1500, quotas=FIELDS, lottery="equal"),
        lambda decision: reva.verify(decision.with_sources({}).record(), refit=False),
        budget=2,
    ),
]
