import datetime
import json

import polars as pl
import pytest
from dynamic_samples import wandering, weekly

import reva
from reva.cli import main

FRAME = weekly(wandering(6, 90) / 2, noise=2)
GAMES = reva.Games(FRAME)
FIXTURES = {"Home": ["t00", "T01 ", "t02"], "Away": ["t01", "t00", "t20"], "Neutral": ["no", "yes", "no"]}


@pytest.fixture(scope="module", params=["dynamic", "spread", "bradley-terry", "elo"])
def ranking(request):
    return reva.rank(GAMES, request.param)


def test_chances_add_up_and_mirror(ranking):
    there, back = ranking.predict("t00", "t01", home="t01"), ranking.predict("t01", "t00", home="t01")
    assert min(there.win, there.draw, there.loss) > 0
    assert there.win + there.draw + there.loss == pytest.approx(1)
    assert there.chance == pytest.approx(there.win + there.draw / 2)
    assert (there.win, there.draw) == pytest.approx((back.loss, back.draw), abs=1e-5)


def test_draws_are_foreseen_about_as_often_as_they_happen(ranking):
    assert ranking.predict(FRAME.tail(60))["draw"].mean() == pytest.approx((GAMES.result[-60:] == 0.5).mean(), abs=0.06)


def test_a_frame_gives_what_single_games_do_and_a_blank_for_a_stranger(ranking):
    forecasts = ranking.forecasts(pl.DataFrame(FIXTURES))
    table = forecasts.table
    assert table.select("a", "home").rows() == [("t00", "t00"), ("t01", None), ("t02", "t02")]
    singly = [ranking.predict("t00", "t01", home="t00").win, ranking.predict("t01", "t00").win, None]
    assert table["win"].to_list() == pytest.approx(singly)
    assert forecasts.notes[0].names == ("t20",)
    assert ranking.predict(table.select("a", "b", "home")).equals(table)


def test_fixtures_dates_are_read_as_the_results_were():
    games = reva.Games(FRAME.with_columns(pl.col("date").dt.strftime("%d/%m/%Y")))
    table = reva.rank(games, "elo").predict({"date": ["01/02/2022"], "a": ["t00"], "b": ["t01"]})
    assert table["date"][0] == datetime.date(2022, 2, 1)


def test_a_fixture_in_the_past_is_said_to_have_hindsight(ranking):
    def notes(date):
        return [note for note in ranking.forecasts("t00", "t01", date=date).notes if "dated before" in note]

    assert notes("2020-06-01")[0].kind == "hindsight"
    assert not notes(FRAME["date"].max())


def test_a_distant_game_is_less_certain():
    ranking = reva.rank(GAMES)
    best, worst = ranking.order[0], ranking.order[-1]
    later = ranking.predict({"date": [datetime.date(2031, 1, 1)], "a": [best], "b": [worst]})
    assert later["chance"][0] == ranking.predict(best, worst, date="2031-01-01").chance
    assert 0.5 <= later["chance"][0] < ranking.predict(best, worst).chance - 0.02


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("t00", "t0l"), {}, "'t0l' is not in the ranking. Did you mean"),
        (("t00", "T00"), {}, "two different sides"),
        (("t00", "t01"), {"home": "t02"}, "as home one of those two"),
        (("t00", "t01"), {"date": "soon"}, "not a clear date"),
        (({"x": ["t00"], "y": ["t01"], "z": ["t02"]},), {}, "no two columns of sides"),
        (({"a": ["t00"], "b": ["t01"], "home": ["t02"]},), {}, "must name one of the two sides"),
        (({"a": [], "b": []},), {}, "no fixtures"),
        (("t00",), {}, "t00"),
    ],
)
def test_mistakes_are_named(arguments, options, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.rank(GAMES, "elo").predict(*arguments, **options)


def test_the_command_writes_every_format(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FRAME.write_csv("games.csv")
    pl.DataFrame(FIXTURES).write_csv("next.csv", separator=";")
    outputs = [word for suffix in ("csv", "xlsx", "html", "svg") for word in ("-o", f"out.{suffix}")]
    for flags in (
        ["--fixtures", "next.csv", *outputs, "--over-time", "past.csv"],
        ["--predict", "t00", "t01", "--format", "json"],
    ):
        with pytest.raises(SystemExit, match="0"):
            main(["rank", "games.csv", *flags])
    assert json.loads(capsys.readouterr().out)["table"][0]["loss"] == pytest.approx(pl.read_csv("out.csv")["win"][1])
    assert "Forecasts for 3 games" in (tmp_path / "out.html").read_text()
    assert pl.read_csv("past.csv").height == 540
