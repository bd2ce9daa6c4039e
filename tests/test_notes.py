import pickle

import pytest

import reva
from reva.core.notes import Note, Setting, as_flag, in_words, worded_by


def apart():
    scores = reva.Scores({"judge": ["j", "k"], "item": ["a", "b"], "score": [1, 2]})
    return next(note for note in reva.rank(scores).notes if getattr(note, "kind", "") == "groups-apart")


def test_each_front_end_words_a_remedy_its_own_way():
    assert apart().endswith("with within=.")
    assert apart().worded(in_words).endswith('with the setting "Within".')
    with worded_by(as_flag):
        assert apart().endswith("with --within.")


@pytest.mark.parametrize(
    ("setting", "flag"),
    [
        (Setting("lower_is_better", True), "--lower-is-better"),
        (Setting("judge", "Marked by; rm"), "--judge 'Marked by; rm'"),
        (Setting("criteria", {"Impact": 2, "Design": 1}), "--criteria Impact=2,Design=1"),
        (Setting("self_selected", True, of_method=True), "--set self_selected=true"),
    ],
)
def test_a_flag_can_be_pasted_into_a_shell(setting, flag):
    assert as_flag(setting) == flag


def test_an_error_keeps_its_data_when_wrapped_and_sent_between_processes():
    inner = Note("no-column", "Name it with ", Setting("judge"), ".", rows=[3], names=["x"])
    note = pickle.loads(pickle.dumps(reva.RevaError("a.csv: ", inner))).note
    assert (note, note.kind, note.rows, note.names) == ("a.csv: Name it with judge=.", "no-column", (3,), ("x",))
    assert note.settings == (Setting("judge"),)
