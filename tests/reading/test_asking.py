"""Tables whose plain reading is easy to miss: it is taken, or it is among the offers."""

import pytest

import reva
from reva.reading.choices import AmbiguousError


def read(text, **options):
    return reva.read(text.replace("|", "\n").encode(), **options)


def offers(text):
    with pytest.raises(AmbiguousError) as caught:
        read(text)
    return [reading.options for reading in caught.value.readings]


def order(data):
    return reva.rank(data).table["item"].to_list()


def test_places_within_each_panel_are_not_taken_for_scores():
    text = "panel,entry,j1,j2|N,Ash,1,1|N,Bay,2,3|N,Cove,3,2|N,Dale,4,4|S,Ash,1,2|S,Bay,2,1|S,Cove,4,3|S,Dale,3,4"
    assert order(read(text, **offers(text)[0])) == ["Ash", "Bay", "Cove", "Dale"]


def test_marks_that_repeat_within_a_panel_are_scores():
    text = "panel,entry,j1,j2|N,Ash,1,1|N,Bay,2,2|N,Cove,2,2|N,Dale,4,4|S,Ash,1,1|S,Bay,3,3|S,Cove,3,3|S,Dale,4,4"
    assert order(read(text, **offers(text)[0]))[0] == "Dale"


def test_places_may_be_spelled_out():
    text = "Ash,Bay,Cove|Second Choice,First Choice,Third Choice|,First Choice,|Second Choice,First Choice,"
    assert order(read(text)) == ["Bay", "Ash", "Cove"]


@pytest.mark.parametrize(
    "header", ["Favourite,Second favourite", "Which do you like most?,Which do you like second most?"]
)
def test_a_first_choice_needs_no_number(header):
    lists = read(f"{header}|Ash,Bay|Ash,Cove|Bay,Ash|Ash,Bay")
    assert isinstance(lists, reva.Lists)
    assert order(lists) == ["Ash", "Bay", "Cove"]


def test_a_word_that_fills_up_ballots_is_asked_about():
    text = "71,Ash,Bay,Cove|52,Bay,Ash,Cove|93,Ash,Cove,Bay|34,Ash,LEER,LEER|85,LEER,LEER,LEER"
    assert order(read(text, **offers(text)[0])) == ["Ash", "Bay", "Cove"]


def test_a_candidate_written_in_every_place_is_a_candidate():
    assert order(read("Choice 1,Choice 2|Ash,Ash|Ash,Ash|Ash,Bay|Bay,Cove"))[0] == "Ash"


def test_a_winner_column_shows_the_sides_before_any_name_repeats():
    games = read("grant_a,grant_b,winner|Ash,Bay,grant_a|Cove,Dale,grant_b|Elm,Fen,grant_a")
    assert set(order(games)[:3]) == {"Ash", "Dale", "Elm"}


def test_a_column_with_one_name_is_not_the_only_item_offered():
    text = "tool,grade,model|Ash,61.5,m1|Bay,72.5,m1|Cove,40.5,m1"
    assert order(read(text, **offers(text)[0])) == ["Bay", "Ash", "Cove"]


def test_variants_of_one_model_are_offered_as_entries():
    text = "model,tuning,overall|Ash,none,50|Bay,none,55|Bay,light,70|Bay,full,60|Cove,none,40"
    assert ["model", "tuning"] in [options.get("item") for options in offers(text)]


def test_a_judge_model_is_the_judge():
    scores = read("judge_model,wording,score|p,Ash,4|p,Bay,2|q,Ash,5|q,Bay,1")
    assert order(scores) == ["Ash", "Bay"]


def test_each_prompt_may_have_its_own_criteria():
    rows = [f"j,{m},{p},{p} {c},{s}" for m, s in (("Ash", 4), ("Bay", 2)) for p in "xy" for c in ("tone", "facts")]
    assert "4 scores of 2 items" in read("|".join(["judge,model,prompt,criterion,score", *rows])).summary


def test_a_form_with_unnamed_questions_keeps_its_header_and_is_offered_as_a_grid():
    clips = [f"0{n}-take.wav" for n in range(1, 7)]
    rows = ["Test,no,singer,cans,61,72,55,80,43,66", "Test,yes,mixer,buds,70,75,52,91,40,60"]
    text = "|".join([",,,," + ",".join(clips), *rows, "Test,no,singer,desk,58,69,60,77,51,72"])
    assert clips in [sorted(read(text, **options).items) for options in offers(text)]


def test_a_final_mark_beside_another_is_never_passed_over():
    marks = [(f"W{n // 3}", f"j{n % 4}", 1 + n * 7 % 9, 1 + n * n % 8) for n in range(30)]
    frame = dict(zip(["Entry", "Marker", "Round 1", "Final"], map(list, zip(*marks, strict=True)), strict=True))
    assert "Final" in [reading.options.get("score") for reading in reva.readings(frame)[:2]]
    with pytest.raises(reva.RevaError, match="Final"):
        reva.Scores(frame)
