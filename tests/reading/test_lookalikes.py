import pytest

import reva


def noted(one, other):
    data = reva.read(f"judge,item,score\nAnn,{one},4\nAnn,Elm,2\nBo,{other},5\nBo,Elm,3\n".encode())
    assert len(data.items) == 3
    return [set(note.names) for note in data.notes if note.kind == "lookalikes"]


@pytest.mark.parametrize("names", [("Alpha", "Alpha."), ("Zoë", "Zoe"), ("Food Finder", "FoodFinder"), ("P-7", "P7")])
def test_a_name_typed_in_two_ways_is_pointed_out(names):
    assert noted(*names) == [set(names)]


@pytest.mark.parametrize("names", [("C", "C++"), ("v4.1", "v41"), ("A", "A-"), ("1-12", "11-2")])
def test_other_names_are_not(names):
    assert noted(*names) == []
