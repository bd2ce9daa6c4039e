"""Options that make any table readable, and values that cannot be scores."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import reva
from reva.reading.choose import ALL
from reva.reading.options import LAYOUTS, OPTIONS, from_typed

ROUNDS = "round,judge,item,score|1,p,A,1|1,p,B,5|2,p,A,4|2,p,B,2|3,q,A,4|3,q,B,2"


def read(text, **options):
    return reva.read(text.replace("|", "\n").encode(), **options)


def means(scores):
    return dict(zip(scores.items, scores.shown(scores.means()), strict=True))


def doubt(text, **options):
    with pytest.raises(reva.RevaError) as caught:
        read(text, **options)
    return caught.value


@pytest.mark.parametrize("where", ["round>1", "Round != 1", "round=2,3", {"round": [2, 3]}, ["round>=2", "judge=P"]])
def test_where(where):
    assert means(read(ROUNDS, where=where)) == {"A": 4, "B": 2}


def test_a_condition_that_nothing_meets_shows_the_values():
    assert "'1', '2' and '3'" in str(doubt(ROUNDS, where="round=final"))


def test_repeats_by_prompt_are_no_duplicates():
    scores = read("model,judge,prompt,score|A,p,1,5|A,p,2,3|B,p,1,1|B,p,2,3")
    assert (means(scores), scores.cluster.tolist(), scores.notes) == ({"A": 4, "B": 2}, [0, 1, 0, 1], ())


def test_many_repeats_that_nothing_explains_are_a_doubt():
    text = "judge,item,score|" + "|".join(
        f"p,{item},{score + 2 * (item == 'A')}" for item in "AB" for score in (1, 2, 3)
    )
    every, last = (means(read(text, **way.options)) for way in doubt(text).readings)
    assert (every, last) == ({"A": 4, "B": 2}, {"A": 5, "B": 3})


def test_several_metrics_in_one_column_are_a_doubt():
    text = "model,dataset,metric,value|A,x,f1,4|B,x,f1,2|A,x,time,9|B,x,time,70|A,y,f1,4|B,y,f1,2"
    first, second, _ = (read(text, **way.options) for way in doubt(text).readings)
    assert (means(first), second.lower_is_better) == ({"A": 4, "B": 2}, True)


def test_an_item_of_several_columns():
    assert means(read("judge,clip,codec,score|p,x,av1,4|p,x,vp9,2", item="clip,codec")) == {"x av1": 4, "x vp9": 2}


def test_keep_ignore_and_missing():
    grid = "Project,Ann,Bo,Pages,Total|A,4,abs,30,4|B,2,2,12,4"
    assert means(read(grid, ignore="Pages", missing="abs")) == {"A": 4, "B": 2}
    assert means(read(grid, keep=["Ann", "Total"])) == {"A": 4, "B": 3}
    assert read(grid, ignore="Pages", missing="abs").attributes.columns == ["Total"]


def test_several_files_are_one_input(tmp_path):
    for name, text in {"ann": "Item,Score\nA,5\nB,3", "bo": "score,item\n3,A\n1,B\n,C"}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    scores = reva.read(sorted(tmp_path.iterdir()))
    assert (means(scores), scores.judges.to_list()) == ({"A": 4, "B": 2}, ["ann", "bo"])
    assert "row 4 of bo" in scores.notes[0]


def test_what_stands_beside_the_scores():
    text = "judge,id,title,amount,x,y,score,comments,comments for PC|"
    text += "p,1,One,900,4,4,4,Fine,No|q,1,One,900,2,4,3,,|p,2,Two,50,1,1,1,Thin,"
    scores = read(text)
    assert scores.attributes.rows(named=True) == [{"title": "One", "amount": "900"}, {"title": "Two", "amount": "50"}]
    assert (scores.criteria.rows(), scores.comments.rows()) == (
        [(4, 4), (2, 4), (1, 1)],
        [("Fine", "No"), (None, None), ("Thin", None)],
    )


def test_what_stands_beside_the_games():
    text = "worker,prompt,model_a,model_b,winner,length_a,length_b|u,9,A,B,model_a,5,2|v,9,B,A,tie,1,4|u,3,A,B,B,2,2"
    games = read(text, covariates="length")
    assert (games.judge.tolist(), games.cluster.tolist(), games.ordered) == ([0, 1, 0], [1, 1, 0], True)
    assert games.covariates["length"].tolist() == [3, -3, 0]
    assert read(text, ignore="worker,prompt").judge is None


@pytest.mark.parametrize(
    "text",
    [
        'title,ratings,decision|A,"[3, 5, 4]",Accept|B,"[2, 2]",Reject',
        "judge,pm_name,pm_score,lo_name,lo_score,mg_name,mg_score|p,A,4,B,2,,|q,B,2,,,A,4|r,A,4,,,B,2",
        "Paper,Reviewer,Recommendation|A,p,Borderline|B,p,Reject",
        "Respondent,A,B|1,4,2|2,4,2|3,4,2|4,4,2",
        "name,x,y,n_judged,mean|A,3,5,50,4|B,2,2,50,2",
        "judge,item,score|p,A,4+|p,B,2",
        "judge,item,score|Average,A,5|Average,B,1|p,A,3|p,B,3",
    ],
)
def test_more_layouts_of_scores(text):
    assert means(read(text)) == {"A": 4, "B": 2}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("R_fighter,B_fighter,Referee,Winner|A,B,x,Red|C,B,x,Blue|C,A,x,Blue", {}),
        ("team1,team2,toss_winner,winner|A,B,B,A|C,B,C,B|C,A,C,A", {}),
        ("PlayerX,PlayerO,Result|A,B,Player X|C,B,Player O|C,A,Player O", {}),
        ("home,away,home_win|A,B,1|C,B,0|C,A,0", {}),
        ("player1,player2,win1,win2|A,B,3,1|C,B,0,4|C,A,0,2", {}),
        ("Heim,Gast,ToreHeim,ToreGast|A,B,3,1|C,B,0,4|C,A,0,2", {}),
        ("Winner,Loser,WPts,LPts|A,B,9,1|B,C,1,5|A,C,9,5|B,C,1,5", {}),
        ("x,y,z|A,B,7|C,B,8|C,A,8", {"a": "x", "b": "y", "winner": "z", "outcomes": "7,8"}),
        (",A,B,C|A,,2-0,1-0|B,0-1,,3-1|C,0-4,0-1,", {}),
        (",A,B,C|A,0,3,4|B,1,0,3|C,0,1,0", {"layout": "cross-table"}),
    ],
)
def test_more_layouts_of_games(text, options):
    assert reva.rank(read(text, **options), "colley").order == ["A", "B", "C"]


@pytest.mark.parametrize(
    "text",
    [
        "Voter,Please rank them|p,A;B;C;|q,B;A;C;|r,A;C;B;",
        "A,B,C|A,C,B|B,A,C|A,B,C",
        "first,second,third,count|A,B,C,9|C,B,A,1|C,A,B,1",
        "Track,Position,Driver,Team,Laps,Points|X,1,A,Red,17,3|X,2,B,Blue,17,2|X,3,C,Red,16,1",
        "week,rank,team,points|1,1,A,9|1,2,B,5|1,3,C,1|2,1,A,9|2,2,B,4|2,3,C,3",
    ],
)
def test_more_layouts_of_lists(text):
    assert reva.rank(read(text)).order == ["A", "B", "C"]


@pytest.mark.parametrize(
    "text", ["a,b,winner,court,minutes|A,B,,1,30|B,C,,2,45", "a,b,score_a,score_b|A,B,0,0|C,D,0,0|A,TBD,0,0|B,C,0,0"]
)
def test_fixtures_are_no_results(text):
    assert "no game to rate" in str(doubt(text))


@pytest.mark.parametrize("code", [99, -1, 999])
def test_a_code_is_asked_about(code):
    rows = "|".join(f"j{n % 4},i{n // 4},{code if n % 9 == 0 else n % 5 + 1}" for n in range(40))
    error = pickle.loads(pickle.dumps(doubt(f"judge,item,score|{rows}")))
    assert error.note.kind == "code"
    assert [len(read(f"judge,item,score|{rows}", **way.options).score) for way in error.readings] == [35, 40]


@pytest.mark.parametrize(("low", "high"), [(1, 5), (0, 10), (0, 100), (-3, 3), (0, 1)])
def test_clean_scores_are_never_questioned(low, high):
    for seed in range(12):
        random = np.random.default_rng(seed)
        size, judges = random.integers(4, 60), random.integers(3, 20)
        item = np.repeat(np.arange(size), 3)
        judge = np.concatenate([random.permutation(judges)[:3] for _ in range(size)])
        level = (
            random.normal(0.55, 0.2, size)[item]
            + random.normal(0, 0.1, judges)[judge]
            + random.normal(0, 0.1, len(item))
        )
        score = np.round(low + (high - low) * level.clip(0, 1))
        assert reva.Scores({"judge": judge, "item": item, "score": score}).score.tolist() == score.tolist()


def test_zeros_that_fall_on_any_item_are_asked_about():
    random = np.random.default_rng(0)
    score = np.round(np.repeat(random.normal(6, 1.5, 80), 3) + random.normal(0, 1, 240)).clip(1, 10)
    frame = {"judge": np.arange(240) % 16, "item": np.arange(240) // 3, "score": score * (random.random(240) > 0.15)}
    assert [way.options.get("missing") for way in reva.readings(frame)[:2]] == [["0"], None]


def test_a_criterion_may_be_called_like_an_item():
    text = "Judge,Startup,Team,Product,Market|p,Kite,5,4,3|q,Kite,3,5,4|p,Lamp,1,2,3|q,Lamp,3,1,2"
    assert means(read(text)) == {"Kite": 4, "Lamp": 2}


def test_a_nine_below_the_others_is_no_code():
    marks = [9, *range(13, 1900, 60)]
    assert reva.Scores({"judge": np.arange(33) % 3, "item": np.arange(33) // 3, "score": marks}).score.min() == 9


def test_a_lenient_judge_is_on_the_same_scale():
    marks = [40, 65, 78, -24, 3, 12, 0, 8, 14, 5, 20, 63, 1, 2, 9]
    scores = reva.Scores({"judge": np.repeat(list("pqrst"), 3), "item": list("xyz") * 5, "score": marks})
    assert scores.score.tolist() == marks


def test_options_are_declared_once():
    assert [layout.name for layout in ALL if layout.name not in LAYOUTS] == []
    assert {role for layout in ALL for role in layout.roles.split()} <= OPTIONS.keys()
    typed = {
        "missing": ["98,99"],
        "criteria": ["x=2,y"],
        "item": ["id"],
        "rescale": False,
        "as_written": False,
        "title": "",
    }
    assert from_typed(typed) == {
        "missing": ["98", "99"],
        "criteria": {"x": "2", "y": "1"},
        "item": "id",
        "rescale": False,
    }
    assert "does not go with" in str(doubt(ROUNDS, score="score", winner="judge"))


_HEADERS = "judge item score rank a b winner loser prompt x y weight game_id team 1st 2nd result criterion Total"
_CELLS = st.sampled_from(["p", "q", "r", "1", "2", "3", "0", "99", "", "2-1", "tie", "Total", "p;q"])


@given(st.lists(st.sampled_from(_HEADERS.split()), min_size=2, max_size=5, unique=True), st.data())
def test_every_reading_offered_works(header, data):
    rows = data.draw(st.lists(st.lists(_CELLS, min_size=len(header), max_size=len(header)), min_size=1, max_size=6))
    source = "\n".join(map(",".join, [header, *rows])).encode()
    try:
        ways = reva.readings(source)
    except reva.RevaError:
        return
    for way in ways:
        assert reva.read(source, **way.options).summary.removeprefix("Read ") in str(way)
