import numpy as np
import polars as pl
import pytest

import reva
from reva.cli import main

LENIENCY = np.linspace(-1.5, 1.5, 30)


def year(seed, items):
    rng = np.random.default_rng(seed)
    item, judge = np.repeat(np.arange(items), 2), rng.random((items, 30)).argsort(1)[:, :2].ravel()
    truth = rng.normal(0, 1, items)
    score = 5 + truth[item] + LENIENCY[judge] + rng.normal(0, 0.5, len(item))
    return pl.DataFrame(
        {"judge": [f"j{j:02}" for j in judge], "item": [f"p{i:03}" for i in item], "score": score}
    ), truth


def ratings(ranking):
    return ranking.table.sort("item")["rating"].to_numpy()


def test_earlier_scores_sharpen_the_ratings_and_do_not_compete():
    (today, truth), past = year(0, 40), reva.Scores(year(1, 200)[0])
    alone, taught = (reva.rank(reva.Scores(today), top=10, history=history) for history in (None, past))
    assert np.std(ratings(taught) - truth) < 0.9 * np.std(ratings(alone) - truth)
    assert taught.table["chance"].sum() == pytest.approx(10, abs=0.01)
    assert taught.table.sort("item").select("item", "count").equals(alone.table.sort("item").select("item", "count"))
    assert taught.judges["count"].equals(alone.judges["count"])


@pytest.mark.parametrize(
    "change",
    [
        {"score": pl.col("score") + 3},
        {"score": pl.col("score") * 10},
        {"score": pl.when(pl.int_range(pl.len()) == 7).then(550).otherwise("score")},
        {"judge": pl.col("judge").str.to_uppercase()},
    ],
)
def test_the_history_may_have_another_level_scale_or_spelling(change):
    today, past = reva.Scores(year(0, 40)[0]), year(1, 200)[0].filter(pl.col("judge") > "j09")
    plain, changed = (reva.rank(today, history=reva.Scores(frame)) for frame in (past, past.with_columns(**change)))
    assert ratings(changed) == pytest.approx(ratings(plain), abs=0.2)


def test_a_history_that_cannot_help_is_refused():
    frame = year(0, 40)[0]
    today, strangers = reva.Scores(frame), reva.Scores(frame.with_columns(judge="x" + pl.col("judge")))
    for options, words in (
        ({"history": strangers}, "shares no judge"),
        ({"history": today, "method": "mean"}, "mean learns nothing"),
        ({"history": "last.csv"}, "must be Scores"),
        ({"history": reva.Scores(frame, lower_is_better=True)}, "the same way"),
    ):
        with pytest.raises(reva.RevaError, match=words):
            reva.rank(today, **options)


def test_the_command_takes_a_file(tmp_path, capsys):
    for seed, name in enumerate(("now.csv", "then.csv")):
        year(seed, 40)[0].write_csv(tmp_path / name)
    with pytest.raises(SystemExit) as stop:
        main(["rank", str(tmp_path / "now.csv"), "--history", str(tmp_path / "then.csv")])
    assert not stop.value.code
    assert "The history adds" in "".join(capsys.readouterr())


def test_a_group_whose_judges_are_all_new_is_ranked_as_it_was():
    frame = year(0, 40)[0].with_columns(track=pl.lit("old"))
    new = frame.with_columns(judge="x" + pl.col("judge"), item="x" + pl.col("item"), track=pl.lit("new"))
    today, past = reva.Scores(pl.concat([frame, new])), reva.Scores(year(1, 200)[0])
    alone, taught = (reva.rank(today, within="track", history=history).parts for history in (None, past))
    assert ratings(taught["new"]) == pytest.approx(ratings(alone["new"]))
    assert ratings(taught["old"]) != pytest.approx(ratings(alone["old"]))
