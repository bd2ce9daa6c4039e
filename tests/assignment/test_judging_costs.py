"""A cheaper judge is checked against the dearest."""

import itertools

import numpy as np
import pytest
from live_judges import ASKS, ITEMS, opinion

import reva
from reva import Judging
from reva.assignment.live.trials import Trial

OPTIONS = {"top": 5, "costs": {"expert": 25}, "budget": 1000}


def play(judging, seed, signal, turns=1000):
    rng, done = np.random.default_rng(seed), []
    for task in itertools.islice(iter(judging.next, None), turns):
        answer = opinion(judging.ask, task, rng, noise=1, signal=signal if task.judge == "model" else 1)
        judging.record(task, answer)
        done.append((task, answer))
    return done


def set_aside(notes):
    return [name for note in notes if note.kind == "judge-set-aside" for name in note.names]


@pytest.mark.parametrize("ask", ASKS)
def test_a_cheap_guesser_gets_little_and_counts_for_nothing(ask):
    caught = 0
    for seed in range(5):
        judging = Judging(ITEMS, ["model", "expert"], ask=ask, seed=seed, **OPTIONS)
        done = play(judging, seed, signal=0, turns=100)
        if set_aside(judging.notes) == ["model"] == set_aside(judging.ranking().notes):
            own = [(task.judge, task.items, answer) for task, answer in done if task.judge == "expert"]
            assert judging.ranking().order == reva.rank(Judging(ITEMS, ask=ask, answers=own).data, _method(ask)).order
            caught += len(done) - len(own) <= 50
    assert caught >= 3


def _method(ask):
    return "calibrated" if ask == "score" else "bradley-terry"


@pytest.mark.parametrize("ask", ASKS)
def test_a_good_cheap_judge_still_counts(ask):
    judging = Judging(ITEMS, ["model", "expert"], ask=ask, **OPTIONS)
    done = play(judging, 0, signal=1, turns=80)
    assert not set_aside(judging.notes)
    assert ask in ("score", "walk") or sum(task.judge == "model" for task, _ in done) > 45


def test_the_verdict_follows_the_log_and_what_is_struck_out(tmp_path):
    options = {**OPTIONS, "log": tmp_path / "run.jsonl"}
    done = play(Judging(ITEMS, ["model", "expert"], **options), 0, signal=-1)
    judging = Judging(ITEMS, ["model", "expert"], **options)
    assert set_aside(judging.notes) == ["model"]
    assert len(judging.data.score) == len(done)
    for task, _ in done:
        if task.judge == "expert":
            judging.void(task)
    assert not set_aside(judging.notes)
    assert judging.ranking().order[0] < "p05"


def test_at_equal_costs_no_one_is_set_aside():
    judging = Judging(ITEMS, ["model", "expert"], costs={"model": 5, "expert": 5})
    assert len(play(judging, 0, signal=-1)) == 60
    assert not set_aside(judging.notes)


def test_unrelated_answers_leave_the_odds_even_on_average():
    odds = []
    for values in itertools.permutations(range(4)):
        trial = Trial(np.array([1.5, -1.5, 0.5, -0.2]))
        for item, value in enumerate(values):
            trial.weigh(item, value, dict(enumerate(values[:item])))
        odds.append(np.exp(trial.log_odds))
    assert np.mean(odds) == pytest.approx(1)


def test_the_log_ranks_as_the_run_does(tmp_path):
    caught = 0
    for seed in range(3):
        log = tmp_path / f"{seed}.jsonl"
        judging = Judging(ITEMS, ["model", "expert"], ask="score", seed=seed, log=log, **OPTIONS)
        done = play(judging, seed, signal=0, turns=60)
        caught += set_aside(reva.read(log).notes) == ["model"]
        assert reva.rank(reva.read(log)).order == judging.ranking().order

        resumed = Judging(ITEMS, ["model", "expert"], ask="score", seed=seed, log=log, **OPTIONS)
        assert len(resumed) == len(done)
        for task in [task for task, _ in done if task.judge == "expert"]:
            resumed.void(task)
        assert reva.read(log).judges.to_list() == ["model"]
    assert caught


def test_the_expert_sees_the_leaders_and_counts_for_more(tmp_path):
    rng, log = np.random.default_rng(0), tmp_path / "run.jsonl"
    quality = dict(enumerate(rng.standard_normal(200)))
    judging, shown = Judging(quality, ["model", "expert"], log=log, **OPTIONS), []
    while task := judging.next():
        true = quality[int(task.items[0])]
        judging.record(task, true + rng.normal(0, 0.3 if task.judge == "expert" else 0.7))
        shown += [true] if task.judge == "expert" else []
    assert np.median(shown) > 1 and not judging.notes
    assert judging.data.weight.max() == pytest.approx(5 * judging.data.weight.min())
    assert reva.rank(reva.read(log), top=5).order == judging.ranking().order
