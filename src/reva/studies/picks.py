"""Score forecasts by the games that followed them. Each game counts once, whatever its weight."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl

from reva.arrays import Flags, Floats, Ints
from reva.core.games import Games
from reva.core.notes import Note
from reva.core.wording import counted, listed
from reva.ranking.forecasts import Forecast

_SUREST = 1e-15  # A wrong certainty would cost without end.
_BY_LUCK = 1.96  # Standard errors.
_MOST_BANDS, _GAMES_A_BAND = 10, 50


@dataclass(frozen=True)
class Picks:
    """For each game, `lean` is above 0 where a is picked. A method that only ranks has no `forecast`."""

    lean: Floats
    forecast: Forecast | None

    @classmethod
    def of(cls, forecast: Forecast) -> Picks:
        return cls(np.round(forecast.win - forecast.loss, 10), forecast)

    def take(self, games: Flags) -> Picks:
        if (whole := self.forecast) is None:
            return Picks(self.lean[games], None)
        return Picks.of(
            Forecast(whole.win[games], whole.draw[games], None if whole.margin is None else whole.margin[games])
        )


def _if_decided(forecast: Forecast) -> Floats:
    """a's chance to win, given that somebody does."""
    return np.asarray((forecast.win + _SUREST) / (forecast.win + forecast.loss + 2 * _SUREST))


def scored(found: Mapping[str, Picks], games: Games, tested: Ints) -> tuple[pl.DataFrame, list[Note]]:
    """A row a method, the best first, and what the figures say."""
    result = games.result[tested]
    is_decided, has_won = result != 0.5, result[result != 0.5] == 1
    cluster = None if games.cluster is None else games.cluster[tested][is_decided]
    rows, losses, misses = {}, {}, {}
    for label, picks in found.items():
        misses[label] = miss = (1 - np.sign(picks.lean) * (2 * result - 1))[is_decided] / 2
        row = {"method": label, "games": len(miss), "right": len(miss) - miss.sum(), "accuracy": 1 - miss.mean()}
        if (forecast := picks.forecast) is not None:
            chance = _if_decided(forecast)[is_decided]
            losses[label] = -np.log(np.where(has_won, chance, 1 - chance).clip(_SUREST))
            row |= {"log_loss": losses[label].mean(), "brier": np.mean((chance - has_won) ** 2)}
            if not is_decided.all() and forecast.draw[~is_decided].all():
                given = np.choose((2 * result).astype(int), [forecast.loss, forecast.draw, forecast.win])
                row["with_draws"] = -np.log(given.clip(_SUREST)).mean()
            if forecast.margin is not None:
                row["margin_error"] = np.abs(forecast.margin - games.margin[tested]).mean()
        rows[label] = row

    labels = sorted(found, key=lambda label: (rows[label].get("log_loss", np.inf), -rows[label]["accuracy"]))
    best, close = labels[0], []
    for label in labels[1:]:
        measure = losses if label in losses else misses
        gap, error = _mean_and_error(measure[label] - measure[best], cluster)
        if label in losses:
            rows[label] |= {"difference": gap, "standard_error": error}
        if not gap > _BY_LUCK * error:
            close.append(label)
    figures = ("log_loss", "difference", "standard_error", "brier", "right", "accuracy", "with_draws", "margin_error")
    schema = {"method": pl.String, "games": pl.Int64} | dict.fromkeys(figures, pl.Float64)
    return pl.DataFrame([rows[label] for label in labels], schema).fill_nan(None), _findings(labels, close, result)


def _mean_and_error(gaps: Floats, cluster: Ints | None) -> tuple[float, float]:
    """Games of one race, or on one prompt, err together (Liang and Zeger, 1986)."""
    sums = gaps - gaps.mean()
    if cluster is not None:
        sums = np.bincount(np.unique(cluster, return_inverse=True)[1], sums)
    variance = (sums @ sums) * len(sums) / (len(sums) - 1) if len(sums) > 1 else np.nan
    return float(gaps.mean()), float(np.sqrt(variance) / len(gaps))


def _findings(labels: list[str], close: list[str], result: Floats) -> list[Note]:
    notes: list[Note] = []
    if close:
        notes.append(
            Note("lead", f"On these games {labels[0]} leads {listed(close, 10)} by no more than luck explains.")
        )
    elif len(labels) > 1:
        notes.append(Note("lead", f"{labels[0]} does better than every other here, by more than luck explains."))
    if draws := int((result == 0.5).sum()):
        cause = (
            f"Log loss, Brier score and accuracy leave out {counted(draws, 'drawn game')}, and take each chance as "
            "that of winning if somebody does."
        )
        notes.append(Note("draws", cause))
    return notes


def calibration(found: Mapping[str, Picks], games: Games, tested: Ints) -> pl.DataFrame:
    """The decided games in bands of equal size by the favourite's `chance`, and the share of each that it `won`."""
    result, rows = games.result[tested], []
    for label, picks in found.items():
        if picks.forecast is not None:
            chance, has_won = _if_decided(picks.forecast)[result != 0.5], result[result != 0.5]
            chance, has_won = np.maximum(chance, 1 - chance), 0.5 + np.sign(chance - 0.5) * (has_won - 0.5)
            count = int(np.clip(len(chance) // _GAMES_A_BAND, 1, _MOST_BANDS))
            bands = np.array_split(np.argsort(chance, kind="stable"), count)
            rows += [(label, len(band), chance[band].mean(), has_won[band].mean()) for band in bands]
    return pl.DataFrame(rows, {"method": str, "games": int, "chance": float, "won": float}, orient="row")
