"""Columns that look like sides, scores or items, and are something else. All tables are made up."""

import pytest

import reva


def likeliest(text):
    return str(reva.readings(text.encode())[0])


def test_two_things_said_of_each_side_are_no_doubles():
    rows = "".join(f"s{2 * n},s{2 * n + 1},lp{n % 3},lp{(n + 1) % 3},{5 + n},{20 - n}\n" for n in range(6))
    assert "'Song1' against 'Song2'" in likeliest("Song1,Song2,Album1,Album2,Votes1,Votes2\n" + rows)


def test_the_sides_are_the_ids_that_the_winner_is_one_of():
    header = "player1_id,player2_id,player1_deck_id,player2_deck_id,winner_id\n"
    data = reva.read((header + "11,12,21,22,22\n12,13,22,23,22\n13,11,23,21,23\n").encode())
    assert reva.rank(data).order == ["22", "23", "21"]


@pytest.mark.parametrize("listed", [20, 6])
def test_who_reviews_whom_is_no_score(listed):
    rows = "".join(f"{2001 + n},{2001 + (n + 9) % 20},{2001 + (3 * n + 7) % 20},,\n" for n in range(listed))
    with pytest.raises(reva.RevaError) as refusal:
        reva.read(f"Student Number,Review 1,Review 2,Grade 1,Grade 2\n{rows}".encode())
    assert not getattr(refusal.value, "readings", ())


def test_choices_with_their_shares_beside_them():
    text = "Poll,1st Place,1st Place (%),2nd Place,2nd Place (%)\nMay,Ash,60.5,Bay,30\nJune,Ash,50,Elm,20.5\n"
    assert reva.rank(reva.read((text + "July,Bay,45,Ash,40\n").encode())).order == ["Ash", "Bay", "Elm"]


def test_one_race_ranks_its_runners_and_not_their_teams():
    text = "Position,Surname,Name,Team\n1,Oak,Bo,Red\n2,Ash,Bo,Blue\n3,Ash,Cy,Red\n4,Elm,Di,Blue\n"
    order = reva.rank(reva.read(text.encode())).order
    assert [("Bo" in name, "Ash" in name) for name in order] == [(1, 0), (1, 1), (0, 1), (0, 0)]


def test_a_number_for_each_entry_in_a_race_is_not_the_runner():
    rows = [(race, (race + place) % 4, place) for race in range(1, 5) for place in range(1, 4)]
    text = "".join(f"{n},{race},h{horse},{place}\n" for n, (race, horse, place) in enumerate(rows, 1))
    assert "items from 'horse_name'" in likeliest(f"entry_id,race_no,horse_name,finish_position\n{text}")


def test_every_column_of_verdicts_counts():
    header = "model_a,model_b,label_1,label_2,label_3\n"
    data = reva.read((header + "x,y,model_a,model_a,model_b\ny,z,model_a,model_a,model_b\nz,x,model_b,tie,\n").encode())
    assert "8 comparisons" in data.summary
    assert data.judges.to_list() == ["label_1", "label_2", "label_3"]
    assert reva.rank(data).order == ["x", "y", "z"]


def test_a_class_letter_beside_a_grid_is_no_mark():
    rows = "".join(f"p{n},{10 + n},{12 + n % 3},{9 + n % 4},{'AB'[n % 2]}\n" for n in range(8))
    assert "24 scores of 8 items" in likeliest("Entry,Form,Line,Colour,School\n" + rows)
