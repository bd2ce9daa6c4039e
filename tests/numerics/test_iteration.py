import numpy as np
import pytest

from reva.numerics.iteration import settle, settle_damped


def test_damping_finds_the_fixed_points_of_chaotic_logistic_maps():
    rate, start = np.linspace(3.1, 4, 10), np.full(10, 0.3)

    def step(values):
        return rate * values * (1 - values)

    assert not settle(step, start, 1000).converged
    values, converged = settle_damped(step, start, 1000, 1e-12)
    assert converged and values == pytest.approx(1 - 1 / rate)


def test_short_strides_are_not_taken_for_having_settled():
    assert not settle_damped(lambda values: np.where(values < 1, 2.0, 0.0), np.zeros(1), 1000, 1e-9).converged
