import datetime
import json

import numpy as np
import polars as pl
import pytest
from dynamic_samples import wandering, weekly

import reva
from reva.cli import main

FRAME = weekly(wandering(8, 100))
SINCE = datetime.date(2021, 9, 6)
METHODS = ["dynamic", "elo", "spread", "massey", "elo:half_life=99"]


@pytest.fixture(scope="module")
def tested():
    return reva.backtest(reva.Games(FRAME), METHODS, since=SINCE)


def test_no_forecast_sees_its_own_day_or_a_later_one(tested):
    day = datetime.date(2021, 10, 18)
    changed = FRAME.with_columns(home_score=pl.when(pl.col("date") >= day).then(7).otherwise("home_score"))
    other = reva.backtest(reva.Games(changed), METHODS, since=SINCE).forecasts
    for rows, are_equal in ((pl.col("date") <= day, True), (pl.col("date") > day, False)):
        assert other.filter(rows).drop("result").equals(tested.forecasts.filter(rows).drop("result")) == are_equal


@pytest.mark.parametrize(
    ("method", "day"), [("dynamic", SINCE), ("spread", datetime.date(2021, 11, 1)), ("elo", datetime.date(2021, 11, 1))]
)
def test_it_foresees_what_a_user_would_have_on_the_eve(tested, method, day):
    eve = reva.rank(reva.Games(FRAME).before(day), method).predict(FRAME.filter(date=day))
    assert tested.forecasts.filter(method=method, date=day)["chance"].to_list() == pytest.approx(
        eve["chance"].to_list(), abs=1e-4
    )


def test_the_figures_follow_from_the_forecasts(tested):
    losses = {}
    for row in tested.table.drop_nulls("log_loss").iter_rows(named=True):
        own = tested.forecasts.filter(pl.col("result") != 0.5, method=row["method"])
        given = own.select(
            pl.when(result=1).then("win").otherwise("loss") / (pl.col("win") + pl.col("loss"))
        ).to_numpy()
        losses[row["method"]] = -np.log(given.ravel())
        gaps = losses[row["method"]] - losses["dynamic"]
        expected = [len(given), -np.log(given).mean(), ((1 - given) ** 2).mean(), (given > 0.5).mean()]
        assert [row[name] for name in ("games", "log_loss", "brier", "accuracy")] == pytest.approx(expected)
        assert (row["standard_error"] or 0) == pytest.approx(gaps.std(ddof=1) / len(gaps) ** 0.5)
    bands = tested.calibration.filter(method="dynamic")
    assert np.average(bands["won"], weights=bands["games"]) == pytest.approx(tested.table["accuracy"][0])


def test_a_shuffled_file_or_a_season_pasted_twice_scores_the_same(tested):
    frame = pl.concat([FRAME, FRAME.tail(80)]).sample(fraction=1, shuffle=True, seed=0)
    table = reva.backtest(reva.Games(frame), ["dynamic", "elo"], since=SINCE).table
    expected = tested.table.filter(pl.col("method").is_in(["dynamic", "elo"]))
    assert table["log_loss"].to_list() == pytest.approx(expected["log_loss"].to_list())


def test_someone_elses_forecasts_stand_beside_ours_on_the_same_games():
    given = pl.when(pl.int_range(pl.len()) < 390).then(0.6)
    games = reva.Games(FRAME.with_columns(tip=given, oddsH=1.5, oddsD=9.0, oddsA=2.25, p=60, q=40))
    result = reva.backtest(games, ["elo"], since=SINCE, against=["tip", "oddsH:oddsD:oddsA", "p:q", "p"])
    played = FRAME.head(390).filter(pl.col("date") >= SINCE, pl.col("home_score") != 50)
    expected = -np.log(np.where(played["home_score"] > 50, 0.6, 0.4)).mean()
    assert result.table.filter(pl.col("method") != "elo")["log_loss"].to_list() == pytest.approx([expected] * 4)
    assert set(result.table["games"]) == {played.height}
    assert any("blank for 10 games" in note for note in result.notes)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (reva.Games(FRAME.drop("date")), {}, "no date column"),
        (reva.Games(FRAME), {"since": "2020-01-06"}, "no games before 2020-01-06"),
        (reva.Games(FRAME), {"since": "2030"}, "no games since 2030-01-01"),
        (reva.Games(FRAME.with_columns(odds=1.8)), {"against": "odds"}, "is no forecast"),
        (reva.Games(FRAME), {"methods": ["mean"]}, "mean: This method needs"),
        (reva.Games(FRAME), {"methods": ["dynamic"], "as_of": "2021-01-01"}, "leave out"),
        (FRAME, {}, "not DataFrame"),
    ],
)
def test_mistakes_are_named(data, options, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.backtest(data, **options)


def test_the_command_learns_from_the_games_before_since(tested, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.write_csv("games.csv")
    flags = "-m dynamic,spread --since 2021-09-06 --refits 2 --format json -o out.html --forecasts each.csv"
    with pytest.raises(SystemExit, match="0"):
        main(["backtest", "games.csv", *flags.split()])
    printed = json.loads(capsys.readouterr().out)
    assert printed["table"][0]["log_loss"] == pytest.approx(tested.table["log_loss"][0])
    assert any("2 times in 13 days" in note for note in printed["notes"])
    assert "Calibration" in (tmp_path / "out.html").read_text()
    assert pl.read_csv("each.csv").height == 2 * 13 * 4
