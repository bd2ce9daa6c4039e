"""Score rankings by how they pick the winners of games that they have not seen."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from reva.arrays import Floats, Ints
from reva.core.errors import RevaError
from reva.core.games import Games
from reva.core.names import MISSING, locate
from reva.core.wording import counted, listed
from reva.ranking.forecasts import Fixtures

if TYPE_CHECKING:
    from reva.ranking.result import Ranking

_SUREST = 1e-15  # A wrong certainty would cost without end.


def score_picks(rankings: Mapping[str, Ranking], earlier: Games, later: Games) -> tuple[pl.DataFrame, list[str]]:
    """A row a ranking, and notes on what was counted. Every ranking is scored on the same games."""
    known = later.items.replace_strict(earlier.items, np.arange(earlier.size), default=MISSING).to_numpy()
    is_rated = (known[later.a] != MISSING) & (known[later.b] != MISSING)
    a, b, home, result = (column[is_rated] for column in (known[later.a], known[later.b], later.home, later.result))
    decided = result != 0.5
    if not decided.any():
        raise RevaError("No later game with a winner is between teams that played earlier. Choose another date.")

    rows, credits = [], {}
    for label, ranking in rankings.items():
        lean, chance = _forecast(ranking, a, b, home)
        credits[label] = credit = (1 + np.sign(lean) * (2 * result - 1))[decided] / 2
        loss = None if chance is None else _log_loss(chance, result)
        rows.append((label, len(credit), float(credit.sum()), float(credit.mean()), loss))
    schema = {"method": str, "games": int, "right": float, "accuracy": float, "log_loss": float}
    table = pl.DataFrame(rows, schema, orient="row").sort("accuracy", descending=True, maintain_order=True)

    notes = [*_lead(table["method"].to_list(), credits)]
    if not is_rated.all():
        notes.append(
            f"Left out {counted(int((~is_rated).sum()), 'later game')} of teams with no earlier game to rate them by: "
            f"{listed(later.items.filter(known == MISSING))}."
        )
    if not decided.all():
        notes.append(
            f"A draw has no winner to pick, so accuracy leaves out {counted(int((~decided).sum()), 'drawn game')}. "
            "Log loss counts a draw as half a win."
        )
    if any((credit == 0.5).any() for credit in credits.values()):
        notes.append("Where a method rates both sides alike, its pick counts as half right.")
    if home[decided].any():
        home_wins = np.mean((home * (result - 0.5))[decided & (home != 0)] > 0)
        notes.append(
            f"The home side won {home_wins:.1%} of the decided games that had one. A method that gives chances is told "
            "who is at home, and may use it; the others pick the better rank."
        )
    return table, notes


def _forecast(ranking: Ranking, a: Ints, b: Ints, home: Ints) -> tuple[Floats, Floats | None]:
    """How far the method leans to side a, and a's chance where it gives one."""
    if ranking.predictor is not None:
        chance = ranking.predictor(Fixtures(a, b, home)).chance
        return np.round(chance - 0.5, 10), chance
    rank = ranking.table["rank"].to_numpy()[locate(ranking.data.items, ranking.table["item"])].astype(float)
    return rank[b] - rank[a], None


def _log_loss(chance: Floats, result: Floats) -> float:
    chance = chance.clip(_SUREST, 1 - _SUREST)
    return float(-np.mean(result * np.log(chance) + (1 - result) * np.log1p(-chance)))


def _lead(labels: list[str], credits: Mapping[str, Floats]) -> list[str]:
    """Methods that the best has not clearly beaten, by a paired test on the games where their picks differ."""
    best, *others = labels
    gaps = {label: credits[best] - credits[label] for label in others}
    close = [label for label, gap in gaps.items() if gap.sum() <= 1.96 * np.sqrt(gap @ gap)]
    if close:
        return [f"On these games, the picks of {best} and those of {listed(close, 10)} differ by no more than luck."]
    return [f"{best} picks better than every other method here, by more than luck explains."] if others else []
