"""A number that no float can hold is refused like any other bad one."""

from decimal import Decimal

import pytest

import reva
from reva.core.recency import Recency

HUGE = 10**400


@pytest.mark.parametrize("score", [HUGE, -HUGE, Decimal("sNaN")], ids=["huge", "negative", "signalling"])
def test_a_score_is_refused_and_its_task_stays_open(score):
    judging = reva.Judging(["a", "b"], {"Ann": 2}, ask="score")
    task = judging.next("Ann")
    with pytest.raises(reva.RevaError, match="finite number"):
        judging.record(task, score)
    judging.record(task, 3)


def test_options_are_refused():
    with pytest.raises(reva.RevaError, match="bias must be"):
        reva.Population(bias=HUGE)
    with pytest.raises(reva.RevaError, match="reviews must be"):
        reva.simulate(experiment="evaluation", reviews=HUGE)
    with pytest.raises(reva.RevaError, match="number of days"):
        Recency(None, HUGE)
