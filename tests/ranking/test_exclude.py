import pytest

import reva


def conference():
    return reva.read("examples/conference.csv")


def test_an_excluded_item_moves_no_other_rating():
    whole = reva.rank(conference(), top=10)
    rest = reva.rank(conference(), top=10, exclude=[whole.order[0].lower()])
    assert rest.order == whole.order[1:]
    assert rest.table["rating"].to_list() == whole.table["rating"][1:].to_list()
    assert rest.table["chance"].sum() == pytest.approx(10, abs=0.01)
    assert [note.names for note in rest.notes if getattr(note, "kind", "") == "excluded"] == [(whole.order[0],)]


def test_a_method_that_gives_only_an_order_excludes_too():
    whole = reva.rank(conference(), "ranked-pairs").order
    assert reva.rank(conference(), "ranked-pairs", exclude=whole[3:5]).order == whole[:3] + whole[5:]


def test_an_unknown_name_is_refused():
    with pytest.raises(reva.RevaError, match="'nobody', which is not among the items"):
        reva.rank(conference(), exclude=["nobody"])
