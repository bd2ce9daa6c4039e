import contextlib
import datetime

import numpy as np
import pytest
from game_samples import games
from hypothesis import given
from hypothesis import strategies as st

import reva

DATED = [("p", "q", 1, 0, "2020-01-01"), ("q", "r", 1, 0, "2020-01-15"), ("r", "s", 1, 0, "2020-01-29")]
MASSEY = b"732261,20041111,  2,  0, 61,  1,  0, 48\n732262,20041112,  1, -1, 70,  3,  1, 54\n"
TEAMS = b"  1, Air_Force\n  2, Akron\n  3, Alabama\n"


def dated(rows=DATED, **options):
    return games(rows, "a b score_a score_b date", **options)


@pytest.mark.parametrize(
    ("text", "margin", "home"),
    [
        ("HomeTeam,AwayTeam,FTHG,FTAG\np,q,3,1\nq,r,2,2\nr,p,0,1", [2, 0, -1], [1, 1, 1]),
        ("team1,team2,score1,score2,neutral\np,q,3,1,0\nq,r,2,2,1\nr,p,0,1,0", [2, 0, -1], [1, 0, 1]),
        ("home,away,score\np,q,3-1\nq,r,2 : 2\nr,p,0\u20131 (0-0)", [2, 0, -1], [1, 1, 1]),
        ("team,opponent,points,opp_points,location\np,q,3,1,H\nq,r,2,2,N\nr,p,0,1,A", [2, 0, -1], [1, 0, -1]),
        ("model_a,model_b,winner\np,q,model_a\nq,r,tie (bothbad)\nr,p,model_b", [1, 0, -1], [0, 0, 0]),
        ("left,right,winner\np,q, P\nq,r,Draw\nr,p,right", [1, 0, -1], [0, 0, 0]),
        ("White,Black,Result\np,q,1-0\nq,r,½-½\nr,p,0-1", [1, 0, -1], [1, 1, 1]),
        ("home_team,away_team,result\np,q,H\nq,r,D\nr,p,A", [1, 0, -1], [1, 1, 1]),
        (
            "Annotator ID,Winner ID,Loser ID,Time\n1,7,8,2020-01-01 10:00:00.5\n1,9,7,2020-01-01 10:01:00",
            [1, 1],
            [0, 0],
        ),
        ("WTeamID,WScore,LTeamID,LScore,WLoc\n7,3,8,1,A\n9,1,7,0,N", [2, 1], [-1, 0]),
    ],
)
def test_layouts(text, margin, home):
    played = reva.read(text.encode())
    assert (played.margin.tolist(), played.home.tolist(), played.size) == (margin, home, 3)
    assert played.result.tolist() == ((np.sign(margin) + 1) / 2).tolist()


def test_points_and_home_follow_sides_named_the_other_way_round():
    played = games([("p", "q", 3, 1)], "home away home_score away_score", a="away", b="home")
    assert (played.items[int(played.a[0])], played.margin[0], played.home[0]) == ("q", -2, -1)


def test_a_team_called_like_a_column_wins_by_its_name():
    assert games([("b", "c", "b"), ("c", "a", "a")], "a b winner").result.tolist() == [1, 0]


def test_a_shoot_out_has_a_winner_and_no_margin():
    played = games([("p", "q", 1, 1, "q")], "a b score_a score_b winner")
    assert (played.result[0], played.margin[0]) == (0, 0)


def test_fewer_points_can_win():
    assert reva.rank(games([("p", "q", 70, 72)], lower_is_better=True)).order == ["p", "q"]


def test_skipped_rows_are_reported():
    played = reva.read(b"home,away,home_score,away_score\np,q,1,0\np,r,NA,NA\n,q,1,0\nq,Q,2,1\nq,s,,\n")
    assert (len(played), played.items.to_list()) == (1, ["p", "q"])
    for words in ("not yet played (rows 3 and 6)", "missing name (row 4)", "plays itself (row 5)"):
        assert words in " ".join(played.notes)


def test_games_listed_from_both_sides_count_once():
    played = games([("p", "q", 3, 1), ("q", "p", 1, 3)], "team opponent points opp_points")
    assert len(played) == 1
    assert "other side" in played.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,winner\np,q,p\np,q,r", "row 3: 'r' in column 'winner' is neither side"),
        ("a,b,winner\np,q,p\nr,s,p", "row 3: 'p' in column 'winner' is neither side"),
        ("a,b,winner\np,q,1", "outcomes='0,1'"),
        ("a,b,score_a,score_b\np,q,1,0\np,q,1,", "row 3: only one side has a score"),
        ("a,b,score_a,score_b,winner\np,q,1,0,q", "row 2: the winner and the points disagree"),
        ("home,away,score\np,q,2-1\np,q,won", "row 3: 'won' in column 'score' is not a score"),
        ("a,b,winner,weight\np,q,p,-1", "row 2: the weight"),
        ("home,away\np,q", "found no results"),
        ("a,b,score_a,score_b\np,q,,", "no game to rate"),
    ],
)
def test_bad_rows_are_named(text, message):
    with pytest.raises(reva.RevaError, match=message):
        reva.read(text.encode(), name="games.csv")


@pytest.mark.parametrize(
    ("recency", "weights"),
    [
        ({"kind": "linear"}, [0, 0.5, 1]),
        ({"kind": "log"}, np.log([1, 1.5, 2])),
        ({"kind": "exponential"}, np.exp([0, 0.5, 1])),
        ({"kind": "step"}, [1, 2, 3]),
        ({"half_life": 14}, [0.25, 0.5, 1]),
    ],
)
def test_recency_weights(recency, weights):
    assert dated().by_recency(**recency).weight == pytest.approx(weights)


@pytest.mark.parametrize("recency", [{}, {"kind": "soon"}, {"half_life": 0}, {"kind": "log", "half_life": 9}])
def test_bad_recency(recency):
    with pytest.raises(reva.RevaError, match=r"recency|half_life"):
        dated().by_recency(**recency)


def test_since_and_before_split_the_games():
    assert dated().since("2020-01-15").items.to_list() == ["q", "r", "s"]
    assert dated().before(datetime.date(2020, 1, 15)).items.to_list() == ["p", "q"]
    assert dated().by_recency(half_life=14).before("2020-01-20").weight.tolist() == [0.5, 1]
    with pytest.raises(reva.RevaError, match="run from 2020-01-01 to 2020-01-29"):
        dated().since("2021")


def test_doubtful_dates_stop_only_what_needs_them():
    rows = [("p", "q", 1, 0, "01/02/2020"), ("q", "r", 1, 0, "02/01/2020")]
    assert reva.rank(dated(rows)).order == ["p", "q", "r"]
    with pytest.raises(reva.RevaError, match="day first or month first"):
        reva.rank(dated(rows), "elo")
    assert dated(rows, day_first=True).by_recency("linear").weight.tolist() == [1, 0]


def test_a_long_span_gets_a_note_until_it_is_weighted():
    played = dated([*DATED, ("p", "s", 1, 0, "2030-01-01")])
    assert any("half_life" in note for note in reva.rank(played, "spread").notes)
    assert not any("half_life" in note for note in reva.rank(played.by_recency(half_life=999)).notes)


def test_within_ranks_each_division():
    played = games([("p", "q", 1, 0, "east"), ("r", "s", 0, 1, "west")], "a b score_a score_b division")
    assert reva.rank(played, within="division").order == ["p", "q", "s", "r"]


def test_masseys_format():
    played = reva.read(MASSEY, teams=TEAMS)
    assert played.items.gather(played.a).to_list() == ["Akron", "Alabama"]
    assert (played.margin.tolist(), played.home.tolist(), np.ptp(played.date)) == ([13, -16], [0, 1], 1)
    assert "teams=" in reva.read(MASSEY).notes[0]
    with pytest.raises(reva.RevaError, match="row 2: team 3 is not in"):
        reva.read(MASSEY, teams=TEAMS[: TEAMS.index(b"  3")])


_edits = st.lists(st.tuples(st.integers(0, 90), st.integers(0, 9), st.text('0123,-\n" x.e', max_size=4)), max_size=3)


def edited(content, edits):
    for start, length, text in edits:
        content = content[:start] + text.encode() + content[start + length :]
    return content


@given(_edits, _edits)
def test_damaged_massey_files_raise_only_our_error(in_games, in_teams):
    with contextlib.suppress(reva.RevaError):
        assert np.isfinite(reva.read(edited(MASSEY * 2, in_games), teams=edited(TEAMS, in_teams)).margin).all()


_cells = st.sampled_from(["p", "q", "r", "", "1", "0", "2-1", "1-0", "tie", "-1", "H", "2020-01-01", "a"])


@given(
    st.sampled_from(["a,b,winner,date", "home,away,score,weight", "a,b,score_a,score_b", "winner,loser,draw,wloc"]),
    st.data(),
)
def test_any_cells_raise_only_our_error(header, data):
    rows = data.draw(st.lists(st.lists(_cells, min_size=4, max_size=4).map(",".join), max_size=3))
    with contextlib.suppress(reva.RevaError):
        ranking = reva.rank(reva.read("\n".join([header, *rows]).encode(), kind="games"))
        assert ranking.table["rating"].is_finite().all()
