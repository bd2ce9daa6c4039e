from itertools import permutations

import numpy as np
import polars as pl
import pytest
from dynamic_samples import START, by_name

import reva
from reva.cli import main

ROUNDS = [("Ann", "Bo", "Cy", "Di", 10, 4), ("Ann", "Cy", "Bo", "Di", 10, 7), ("Bo", "Cy", "Di", "Ann", 9, 10)]


def sheet(header, row, rounds=ROUNDS):
    return "\n".join([header, *(row.format(*game) for game in rounds)]).encode()


def one_cell(*games):
    return reva.Games({"a": [a for a, _ in games], "b": [b for _, b in games], "result": ["1-0"] * len(games)})


@pytest.mark.parametrize(
    "file",
    [
        b"team_a,team_b,score_a,score_b\nAnn & Bo,Cy & Di,10,4\nAnn & Cy,Bo & Di,10,7\nAnn & Di,Bo & Cy,10,9",
        b'"","red_1","red_2","yellow_1","yellow_2","red_score","yellow_score","diff"\n"1","ann","bo","cy","di",10,4,6\n'
        b'"2","ann","cy","bo","di",10,7,3\n"3","bo","cy","ann","di",9,10,-1',
        b"tourney_name,winner1_name,winner2_name,loser1_name,loser2_name,score\nOpen,Ann,Bo,Cy,Di,6-4 6-2\n"
        b"Open,Ann,Cy,Bo,Di,6-3 7-5\nCup,Di,Ann,Bo,Cy,6-1 6-1",
        sheet("home,away,home_score,away_score", "{}/{},{} / {},{},{}"),
        sheet("team1,team2,score1,score2", '"{}, {}",{} and {},{},{}'),
        sheet("team1,team2,score1,score2", "{}&{},{} + {},{},{}"),
        sheet("team1_player1,team1_player2,team2_player1,team2_player2,team1_score,team2_score", "{},{},{},{},{},{}"),
        sheet("Player 1 Team 1,Player 2 Team 1,Player 1 Team 2,Player 2 Team 2,Score 1,Score 2", "{},{},{},{},{},{}"),
        sheet("a1,b1,a2,b2,score_a,score_b", "{0},{2},{1},{3},{4},{5}"),
        sheet("blue_attack,blue_defence,red_attack,red_defence,blue_score,red_score", "{},{},{},{},{},{}"),
        b"team1_p1,team1_p2,team2_p1,team2_p2,winner\nAnn,Bo,Cy,Di,team1\nAnn,Cy,Bo,Di,team1\nBo,Cy,Di,Ann,team2",
        b"loser 1,loser 2,winner 1,winner 2\nCy,Di,Ann,Bo\nBo,Di,Ann,Cy\nBo,Cy,Di,Ann",
    ],
)
def test_doubles_rate_four_players_with_ann_first(file):
    ranking = reva.rank(reva.read(file))
    assert ranking.order[0].lower() == "ann"
    assert ranking.table["count"].to_list() == [3] * 4
    assert ranking.table["rank"][1] == 2
    assert reva.read(file, **reva.readings(file)[0].options).size == 4
    assert reva.rank(reva.read(file, whole_sides=True), "colley").table.height == 6


def test_four_numbered_players_could_be_paired_either_way_so_it_asks():
    file = sheet("player1,player2,player3,player4,score1,score2", "{},{},{},{},{},{}")
    with pytest.raises(reva.RevaError, match="player3"):
        reva.read(file)
    assert reva.rank(reva.read(file, **reva.readings(file)[0].options)).order[0] == "Ann"


@pytest.mark.parametrize(
    "names",
    [
        ["Johnson & Johnson", "Procter & Gamble", "Marks & Spencer", "Merck"],
        ["Texas A&M", "Alabama A&M", "Florida A&M", "Texas", "Alabama"],
        ["Washington & Lee", "Washington & Jefferson", "Washington", "Lee", "Jefferson"],
        ["acme/small", "acme/large", "zeta/small", "zeta/large"],
        ["Smith, John", "Smith, Mary", "Jones, John", "Jones, Mary"],
        ["Trinidad and Tobago", "Antigua and Barbuda", "Saint Kitts and Nevis", "Cuba"],
    ],
)
def test_names_with_a_joining_sign_stay_whole(names):
    games = one_cell(*((a, b) for a in names for b in names if a < b))
    assert sorted(games.items) == sorted(names)


def test_among_real_pairs_only_those_with_evidence_are_split():
    pairs = [(f"{a} & {b}", f"{c} & {d}") for a, b, c, d, *_ in ROUNDS]
    others = [("Johnson & Johnson", "Texas A&M"), ("Florida A&M", "Ann & Ed"), ("Ann", "Bo"), ("Marks & Spencer", "Cy")]
    games = one_cell(*pairs, *others, ("Ann & Bo", "Bo & Cy"))
    assert set(games.items) == {"Ann", "Bo", "Cy", "Di", "Ed", *others[0], "Florida A&M", "Marks & Spencer"}
    assert len(games) == 7
    assert [note.rows for note in games.notes if "twice" in note] == [(8,)]


def test_the_user_can_have_fixed_pairs_split():
    frame = {"winner": ["Ann & Bo"], "loser": ["Cy & Di"]}
    assert (reva.Games(frame).size, reva.Games(frame, layout="players").size) == (2, 4)


def test_players_are_found_among_their_other_details():
    random = np.random.default_rng(0)
    who = np.array([random.permutation(30)[:4] for _ in range(200)]).T
    frame = {"tourney_date": [20240101 + n % 28 for n in range(200)], "winner_seed": random.integers(1, 9, 200)}
    for role, codes in zip(["winner1", "winner2", "loser1", "loser2"], who, strict=True):
        frame |= {f"{role}_id": 1000 + codes, f"{role}_name": [f"Jo Li{n}" for n in codes], f"{role}_age": 20 + codes}
        frame |= {f"{role}_hand": ["RL"[n % 2] for n in codes], f"{role}_ioc": [f"C{n % 9}" for n in codes]}
    games = reva.Games(frame | {"score": ["6-4 6-2"] * 200})
    assert sorted(games.items.gather(games.players[0, 0])) == sorted(f"Jo Li{n}" for n in who[:2, 0])


def test_home_and_away_towns_are_no_teammates():
    rows = [
        ("Ash", "Leeds", "Bay", "York", 2, 1),
        ("Bay", "York", "Cove", "Hull", 0, 1),
        ("Cove", "Hull", "Ash", "Leeds", 3, 1),
    ]
    assert (
        reva.read(
            sheet("home_team,home_city,away_team,away_city,home_score,away_score", "{},{},{},{},{},{}", rows)
        ).size
        == 3
    )


def pickup(skill, count=300, seed=0):
    """Sides of two or three. An extra player is worth 5, whoever it is."""
    random = np.random.default_rng(seed)
    rows = []
    for game in range(count):
        a, b = np.split(random.permutation(len(skill))[: random.integers(4, 7)], [random.integers(2, 4)])
        margin = round((5 + skill[a]).sum() - (5 + skill[b]).sum() + random.normal(0, 2))
        rows.append(
            ((START + 3 * game).item(), *(" & ".join(f"p{n:02}" for n in side) for side in (a, b)), 30 + margin, 30)
        )
    return pl.DataFrame(rows, ["date", "a", "b", "score_a", "score_b"], orient="row")


@pytest.mark.parametrize("dropped", [[], ["date"]])
def test_players_are_found_from_their_sides_margins_dated_or_not(dropped):
    skill = np.linspace(-3, 3, 16)
    ranking = reva.rank(reva.Games(pickup(skill).drop(dropped)))
    assert by_name(ranking) == pytest.approx(skill, abs=0.6)
    assert np.mean((by_name(ranking, "low") < skill) & (skill < by_name(ranking, "high"))) >= 0.75
    assert ranking.predict(["p15", "p14"], "P00/p01").margin == pytest.approx(11.2, abs=1)
    assert ranking.predict("p07 & p08", "p06 & p09 & p00").margin == pytest.approx(-2, abs=1)


def test_a_backtest_names_the_sides_and_beats_a_coin():
    frame = pickup(np.linspace(-3, 3, 16), 90)
    tested = reva.backtest(reva.Games(frame))
    assert tested.table["log_loss"][0] < 0.45
    assert set(tested.forecasts["a"][-1].split(" & ")) == set(frame["a"][-1].split(" & "))


def test_fixtures_may_give_each_player_a_column():
    ranking = reva.rank(reva.Games(pickup(np.linspace(-3, 3, 16), 40)))
    table = ranking.predict({"red_1": ["p15"], "red_2": ["p14"], "blue_1": ["p00"], "blue_2": ["p01"]})
    assert table["win"][0] == ranking.predict("p15 & p14", "p00 & p01").win


@pytest.mark.parametrize("method", ["spread", "bradley-terry", "elo", "massey", "kemeny"])
def test_other_methods_refuse_players_and_say_what_works(method, tmp_path, capsys):
    (tmp_path / "d.csv").write_bytes(sheet("a,b,score_a,score_b", "{} & {},{} & {},{},{}"))
    with pytest.raises(SystemExit, match="2"):
        main(["rank", str(tmp_path / "d.csv"), "-m", method])
    assert "--method dynamic" in capsys.readouterr().err


@pytest.mark.parametrize("header", ["date,race,driver,position", "Date,Track,Rider,Place"])
def test_dated_races_are_read_rated_and_tested(header):
    random, rows = np.random.default_rng(0), []
    for race in range(40):
        pace = np.arange(6) * (1 if race < 20 else -1) + random.normal(0, 1, 6)
        rows += [(START + 21 * race, f"track {race % 5}", f"d{n}", at) for at, n in enumerate(np.argsort(-pace), 1)]
    races = reva.read(sheet(header, "{},{},{},{}", rows))
    ranking = reva.rank(races)
    assert (len(races), ranking.info["method"], ranking.order[0], ranking.order[-1]) == (40, "dynamic", "d0", "d5")
    assert reva.backtest(races).table["method"][0] == "dynamic"


def test_one_fixture_may_have_the_columns_of_the_results():
    columns = ["Red Offense", "Red Defense", "Blue Offense", "Blue Defense"]
    frame = pl.DataFrame(list(permutations(["Ann", "Bo", "Cy", "Di"])), columns, orient="row")
    games = reva.Games(frame.with_columns(red_score=10, blue_score=pl.int_range(pl.len()) % 9))
    assert reva.rank(games).predict(frame.head(1)).select("a", "b").row(0) == ("Ann & Bo", "Cy & Di")
    with pytest.raises(reva.RevaError, match="Only dynamic rates players"):
        reva.compare(games)


@pytest.mark.parametrize("joiner", [" & ", " / "])
def test_a_name_with_a_joining_sign_stays_whole_within_a_line_up(joiner):
    names = ["Ann", "Bo", "Cy", "Johnson & Johnson", "Texas A&M", "Florida A&M"]
    games = one_cell(*((joiner.join(four[:2]), joiner.join(four[2:])) for four in list(permutations(names, 4))[::7]))
    assert sorted(games.items) == sorted(names)
    game = reva.rank(games).predict(["Johnson & Johnson", "Ann"], "texas a&m / Bo")
    assert (game.a, game.b) == ("Johnson & Johnson & Ann", "Texas A&M & Bo")


def test_teammates_who_never_part_are_still_two_players():
    others = list(permutations(["Cy", "Di", "Ed", "Flo"]))[::3]
    assert one_cell(*((f"Ann & Bo & {a}", " & ".join(rest)) for a, *rest in others)).size == 6
