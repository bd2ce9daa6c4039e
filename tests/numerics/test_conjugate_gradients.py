import numpy as np

from reva.numerics.conjugate_gradients import conjugate_gradients

RANDOM = np.random.default_rng(0)
ROOT, TARGETS = RANDOM.normal(size=(30, 12)), RANDOM.normal(size=(12, 3)) * [1, 0, 1]
MATRIX = ROOT.T @ ROOT


def test_each_column_matches_a_direct_solve_even_one_of_zeros():
    solved = conjugate_gradients(MATRIX.dot, TARGETS, np.asarray, limit=50, relative=1e-12, columns=True)
    assert solved.converged
    np.testing.assert_allclose(solved.values, np.linalg.solve(MATRIX, TARGETS), atol=1e-10)


def test_a_warm_start_needs_no_step_where_a_cold_one_falls_short():
    target = TARGETS[:, 0]
    exact = np.linalg.solve(MATRIX, target)
    assert conjugate_gradients(MATRIX.dot, target, np.asarray, limit=0, absolute=1e-9, start=exact).converged
    assert not conjugate_gradients(MATRIX.dot, target, np.asarray, limit=2, absolute=1e-9).converged


def test_a_projection_keeps_a_constraint():
    bordered = np.block([[MATRIX, np.ones((12, 1))], [np.ones(12), 0]])
    solved = conjugate_gradients(
        MATRIX.dot, TARGETS[:, 0], np.asarray, limit=50, absolute=1e-11, project=lambda rest: rest - rest.mean()
    )
    np.testing.assert_allclose(solved.values, np.linalg.solve(bordered, np.append(TARGETS[:, 0], 0))[:12], atol=1e-10)
