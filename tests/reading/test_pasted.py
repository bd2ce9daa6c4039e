import numpy as np
import polars as pl
import pytest

import reva


def season(count=60, points=True, dated=True, seed=0, start=0):
    random = np.random.default_rng(seed)
    a = random.integers(12, size=count)
    b, margin = (a + random.integers(1, 12, count)) % 12, random.integers(1, 30, count) * random.choice([-1, 1], count)
    frame = pl.DataFrame({"a": [f"t{team}" for team in a], "b": [f"t{team}" for team in b]})
    outcome = {"score_a": 50 + margin, "score_b": 50} if points else {"winner": np.where(margin > 0, "a", "b")}
    frame = frame.with_columns(**{name: pl.lit(values) for name, values in outcome.items()})
    days = pl.Series("date", 20_000 + start + np.arange(count) // 3).cast(pl.Date).cast(pl.String)
    return frame.with_columns(days) if dated else frame


@pytest.mark.parametrize(("points", "dated"), [(True, True), (False, True), (True, False)])
@pytest.mark.parametrize("copies", [2, 3])
def test_a_pasted_season_counts_once_in_any_order_and_keeps_its_double_header(points, dated, copies):
    once = season(points=points, dated=dated)
    once = pl.concat([once, once.head(1)])
    games = reva.Games(pl.concat([once] * copies).sample(fraction=1, shuffle=True, seed=1))
    assert len(games) == 61
    assert len(games.notes[-1].rows) == 61 * (copies - 1)
    clean = reva.rank(reva.Games(once)).table
    assert reva.rank(games).table["high"].to_numpy() == pytest.approx(clean["high"].to_numpy())


@pytest.mark.parametrize("points", [True, False])
def test_exports_that_overlap_count_once(points):
    whole = season(600, points)
    assert len(reva.Games(pl.concat([whole.head(330), whole.tail(300)]))) == 600


def test_honest_repeats_all_count():
    votes = season(points=False, dated=False)
    assert len(reva.Games(pl.concat([votes, votes]))) == 120
    first = season(3000, points=False)
    split = pl.Series(np.random.default_rng(1).random(3000) < 0.15)
    second = first.with_columns(winner=pl.when(split).then(pl.lit("tie")).otherwise("winner"))
    assert len(reva.Games(pl.concat([first, second]))) == 6000
    judged = pl.concat([first.with_columns(judge=pl.lit(name)) for name in ("ana", "bo")])
    assert len(reva.Games(judged)) == 6000


def test_part_of_an_undated_season_pasted_again_counts_once_and_chance_repeats_stay():
    once = season(150, dated=False).unique(maintain_order=True)
    assert len(reva.Games(pl.concat([once, once.slice(20, 50)]).sample(fraction=1, shuffle=True, seed=1))) == len(once)
    for count in (500, 2000):
        games = season(count, dated=False)
        assert len(games) - len(games.unique()) >= 10
        assert len(reva.Games(games)) == count
