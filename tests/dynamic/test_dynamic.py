import datetime

import numpy as np
import polars as pl
import pytest
from dynamic_samples import START, by_name, wandering, weekly, wins_only

import reva
from reva.core import lists as core_lists
from reva.models.dynamic import joint, sweeps
from reva.models.dynamic.filtering import Smoothed
from reva.models.dynamic.fit import DynamicFit
from reva.models.dynamic.learning import Learned
from reva.models.dynamic.settings import Settings
from reva.models.dynamic.timeline import Timeline

TRUTH = wandering()
FRAME = weekly(TRUTH)
ROW = pl.int_range(pl.len())


@pytest.fixture(scope="module")
def ranking():
    return reva.rank(reva.Games(FRAME))


def kinds(result):
    return {getattr(note, "kind", ""): note for note in result.notes}


def test_the_smoother_equals_a_dense_gaussian_process():
    games = reva.Games(
        weekly(wandering(6, 12), home=0).rename({"home": "a", "away": "b"}), score_a="home_score", score_b="away_score"
    )
    settings = Settings(400, 0, 300, 200, 0, 0.5, 100, 0.1, *[0] * 6)  # So much noise that no margin is an outlier.
    line = Timeline(games, games.date, games.weight)
    fit = DynamicFit(line, len(line.days), Learned(settings))
    smoothed = Smoothed(line, settings, 1.0, len(line.days), 300, 1e-9)

    years = (line.day - line.day[0]) / 365.25
    apart, earlier = np.abs(years[:, None] - years), np.minimum.outer(years, years)
    level = np.exp(-0.5 * apart) * (300**2 * np.exp(-earlier) + 200**2 * -np.expm1(-earlier))
    prior = (level + 100**2 * np.exp(-apart / 0.1)) * (line.item[:, None] == line.item)
    design = np.zeros((len(games), len(years)))
    np.put_along_axis(design, line.member, line.sign, axis=1)
    gain = prior @ design.T @ np.linalg.inv(design @ prior @ design.T + 400**2 * np.eye(len(games)))
    assert smoothed.marginal[:, 0] == pytest.approx(gain @ line.outcome, abs=1e-3)
    exact = (prior - gain @ design @ prior)[np.ix_(fit.latest, fit.latest)]
    assert joint.covariance(fit, line.days[-1], 0) == pytest.approx(exact, abs=0.1 * exact.max())


@pytest.mark.parametrize("result", [0, 0.5, 1])
def test_a_result_moves_a_belief_as_integration_would(result):
    gap = np.linspace(-9, 9, 4001)
    win, unbeaten = 1 / (1 + np.exp(0.5 - gap)), 1 / (1 + np.exp(-0.5 - gap))
    belief = np.exp(-((gap - 0.8) ** 2) / 0.8) * {0: 1 - unbeaten, 0.5: unbeaten - win, 1: win}[result]
    _, surprise, noise = sweeps._weigh_result(float(result), 0.8, 0.4, 0.5)
    assert 0.8 + surprise * 0.4 / (0.4 + noise) == pytest.approx(np.average(gap, weights=belief), abs=0.02)


def test_it_is_the_default_past_eighteen_months_unless_the_user_fades_games(ranking):
    games = reva.Games(FRAME)
    assert ranking.info["method"] == reva.rank(games.before("2021-08-01")).info["method"] == "dynamic"
    assert reva.rank(games.before("2021-06-01")).info["method"] == "spread"
    assert reva.rank(games.by_recency(half_life=90)).info["method"] == "spread"


@pytest.mark.parametrize("shape", [lambda frame: frame, wins_only])
def test_it_finds_todays_strength_better_than_the_static_fit(shape):
    games = reva.Games(shape(FRAME))
    moving, still = (
        by_name(reva.rank(games, name)) for name in ("dynamic", "bradley-terry" if games.points_a is None else "spread")
    )
    assert np.corrcoef(moving, TRUTH[-1])[0, 1] > max(0.9, np.corrcoef(still, TRUTH[-1])[0, 1])


def test_it_learns_the_settings_and_its_history_holds_the_truth(ranking):
    assert ranking.info["home_advantage"] == pytest.approx(2, abs=0.5)
    assert ranking.info["learned"]["drift"] == pytest.approx(0.5 * 52**0.5, rel=0.3)
    history = ranking.history
    assert history.columns == ["date", "item", "rating", "low", "high"]
    truth = (TRUTH - TRUTH.mean(axis=1, keepdims=True)).ravel()
    assert 0.83 < np.mean((history["low"].to_numpy() < truth) & (truth < history["high"].to_numpy())) < 0.98
    assert history.tail(10)["rating"].to_numpy() == pytest.approx(by_name(ranking))


@pytest.mark.parametrize(("shape", "static"), [(lambda frame: frame, "spread"), (wins_only, "bradley-terry")])
def test_where_nothing_drifts_it_agrees_with_the_static_fit(shape, static):
    games = reva.Games(shape(weekly(wandering(step=0) / 2)))
    moving, still = by_name(reva.rank(games)), by_name(reva.rank(games, static))
    assert np.corrcoef(moving, still)[0, 1] > 0.99
    assert moving.std() == pytest.approx(still.std(), rel=0.15)


def test_row_order_and_spelling_change_nothing_with_several_games_a_day():
    frame = FRAME.with_columns(pl.col("date").dt.truncate("1mo"))
    turned = frame.sample(fraction=1, shuffle=True, seed=1).with_columns(
        pl.col("home", "away").replace({f"t{n:02}": f"z{9 - n}" for n in range(10)})
    )
    assert by_name(reva.rank(reva.Games(turned)))[::-1] == pytest.approx(
        by_name(reva.rank(reva.Games(frame))), abs=1e-6
    )


def test_as_of_a_date_it_knows_only_the_games_until_then():
    late = TRUTH.copy()
    late[:100, 3] = np.nan
    games = reva.Games(weekly(late))
    then, cut = reva.rank(games, as_of="2021-09-06"), reva.rank(games.before("2021-09-07"))
    assert then.order == cut.order
    for column in ("rating", "low", "count"):
        assert by_name(then, column) == pytest.approx(by_name(cut, column), abs=1e-6)
    assert then.history["date"].max() == datetime.date(2021, 9, 6)
    assert reva.rank(games, as_of=datetime.date(2030, 1, 1)).posterior.sd.min() > 2 * then.posterior.sd.max()
    with pytest.raises(reva.RevaError, match="no games by 2019"):
        reva.rank(games, as_of="2019-01-01")


@pytest.fixture(scope="module")
def without_champion():
    truth = wandering(step=0.2)
    truth[:, 0], truth[60:, 0] = 25, np.nan
    return reva.rank(reva.Games(weekly(truth)), top=1)


def test_a_champion_long_gone_is_uncertain_and_takes_no_place(without_champion):
    table = without_champion.table
    gone = table.row(-1, named=True)
    assert (gone["item"], gone["decision"], gone["last_played"].year) == ("t00", "out", 2021)
    assert gone["high"] - gone["low"] > 2 * (table["high"] - table["low"])[0]
    assert kinds(without_champion)["inactive"].names == ("t00",)
    assert table["status"].to_list() == ["active"] * 9 + ["inactive"]
    assert "t00 (inactive)" in [text.get_text() for text in without_champion.plot("number-line").axes[0].texts]
    decision = reva.decide(without_champion, top=2, lottery="equal", seed="x")
    assert decision.table.filter(item="t00")["probability"].item() == 0


def test_the_inactive_keep_the_rating_that_forecasts_use(without_champion):
    first, gone = (without_champion.table.row(at, named=True) for at in (0, -1))
    assert gone["low"] < 25 < gone["high"]
    assert without_champion.predict("t00", first["item"]).margin == pytest.approx(gone["rating"] - first["rating"])


def test_nobody_jumps_in_the_history_when_another_leaves(without_champion):
    history = without_champion.history
    assert history.filter(item="t00")["rating"].min() > 15
    assert history.select(pl.col("rating").diff().over("item").abs().max()).item() < 1


def test_the_inactive_do_not_make_a_ranking_of_equals_look_reliable():
    truth = np.zeros((90, 6))
    truth[20:, 0] = np.nan
    ranking = reva.rank(reva.Games(weekly(truth)), reliability=True)
    assert "inactive" in kinds(ranking)
    assert max(ranking.info["reliability"].values()) < 0.7


def test_a_date_asks_for_dynamic_also_within_one_season():
    assert reva.rank(reva.Games(FRAME.head(60)), as_of="2020-02-03").info["method"] == "dynamic"


def test_a_wild_score_widens_no_interval_in_a_small_file():
    clean = FRAME.head(100)
    wild = clean.with_columns(home_score=pl.when(ROW == 98).then(530).otherwise("home_score"))
    before, after = (reva.rank(reva.Games(frame), "dynamic").posterior.sd.mean() for frame in (clean, wild))
    assert 0.97 * before < after < 1.02 * before


def test_the_advantage_of_white_is_learned_and_given_to_fixtures():
    chess = wins_only(FRAME).rename({"home": "White", "away": "Black"})
    ranking = reva.rank(reva.Games(chess))
    assert ranking.info["home_advantage"] > 0.3
    assert ranking.predict({"Black": ["t00"], "White": ["t01"]})["home"].item() == "t01"


def test_divisions_that_seldom_meet_are_not_taken_to_be_equally_strong():
    truth = wandering(6, step=0) / 2
    apart = [weekly(truth, seed).with_columns(pl.col("home", "away") + name) for seed, name in enumerate("xy")]
    link = apart[0].head(1).with_columns(away=pl.lit("t00y"), home=pl.lit("t00x"))
    belief = (ranking := reva.rank(reva.Games(pl.concat([*apart, link])))).posterior
    first, twin, mate = (np.array([ranking.order.index(name)]) for name in ("t01x", "t01y", "t02x"))
    assert belief.gap_variance(first, twin) > truth.var() > 5 * belief.gap_variance(first, mate)


def test_a_pause_for_everyone_makes_nobody_inactive():
    restart = FRAME.tail(3).with_columns(pl.col("date").dt.offset_by("3y"))
    assert "inactive" not in kinds(reva.rank(reva.Games(pl.concat([FRAME, restart]))))


def slipped(column, value):
    return FRAME.with_columns(pl.when(ROW == 740).then(value).otherwise(column).alias(column))


@pytest.mark.parametrize(
    ("frame", "kind", "row"),
    [
        (slipped("home_score", pl.lit(530)), "outlier", 741),
        (slipped("date", datetime.date(2202, 11, 7)), "stray-date", 741),
        (slipped("date", datetime.date(1922, 11, 7)), "stray-date", 741),
        (slipped("date", None), "blank-date", 741),
        (pl.concat([FRAME, FRAME.tail(200)]), "pasted-twice", 751),
    ],
)
def test_one_flaw_is_named_and_changes_little(ranking, frame, kind, row):
    flawed = reva.rank(reva.Games(frame))
    assert kinds(flawed)[kind].rows[0] == row
    assert np.abs(by_name(flawed) - by_name(ranking)).max() < 0.5 * ranking.posterior.sd.min()
    assert flawed.posterior.sd.mean() == pytest.approx(ranking.posterior.sd.mean(), rel=0.03)
    assert flawed.info["as_of"] == ranking.info["as_of"]


def test_a_season_of_bare_wins_pasted_twice_counts_once():
    once = wins_only(FRAME)
    twice = reva.rank(reva.Games(pl.concat([once, once.tail(100)])))
    assert by_name(twice) == pytest.approx(by_name(reva.rank(reva.Games(once))))


def test_a_weight_is_a_number_of_games():
    frame = wins_only(FRAME).with_columns(weight=1 + (ROW % 5 == 0).cast(int))
    repeated = pl.concat([frame, frame.filter(weight=2)]).drop("weight")
    assert by_name(reva.rank(reva.Games(frame))) == pytest.approx(by_name(reva.rank(reva.Games(repeated))), abs=0.01)


@pytest.mark.parametrize("field", [10, 60])
def test_races_show_who_is_best_now(field):
    truth = wandering(field, 90, step=0.8)
    finish = -truth + np.random.default_rng(0).normal(0, 3, truth.shape)
    race, item = (index.ravel() for index in np.indices(truth.shape))
    names = pl.Series([f"t{n:02}" for n in range(90)])
    days = (START + 7 * np.arange(90)).astype(float)
    ranking = reva.rank(core_lists.Lists(names[:field], names, item, race, finish.ravel(), date=days))
    assert ranking.info["method"] == "dynamic"
    assert np.corrcoef(by_name(ranking), truth[-1])[0, 1] > max(0.9, np.corrcoef(truth.mean(axis=0), truth[-1])[0, 1])


def test_the_history_reaches_the_plot_the_report_and_the_files(ranking, tmp_path):
    assert len(ranking.plot("history").axes[0].lines) == 5
    ranking.write(tmp_path / "report.html")
    assert "Over time" in (tmp_path / "report.html").read_text()
    assert ranking.tables()["history"].height == 1500
    assert "t03" not in reva.rank(ranking.data, exclude=["t03"]).history["item"]
    with pytest.raises(reva.RevaError, match="has a history"):
        _ = reva.rank(ranking.data, "spread").history
