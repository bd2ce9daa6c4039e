from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reva.core.groups import components
from reva.models.scores import TEXTBOOK, Extras, fit_panel
from reva.models.scores.panel import Panel
from reva.models.scores.solver import Solver
from reva.models.scores.system import System
from reva.models.scores.variances import Variances


def dealt(rng, items, judges, reviews=3):
    return np.repeat(np.arange(items), reviews), rng.random((items, judges)).argsort(1)[:, :reviews].ravel()


def rooms(count, step=3):
    item = np.repeat(np.arange(12 * count), 3)
    return item, item // 12 * step + np.tile(np.arange(3), 12 * count)


def scored(rng, item, judge, leniency=0.6, noise=1.0):
    truth = rng.standard_normal(item.max() + 1)
    return truth, truth[item] + rng.normal(0, leniency, judge.max() + 1)[judge] + rng.normal(0, noise, len(item))


def fit(item, judge, score, weight=None, **options):
    items, judges = item.max() + 1, judge.max() + 1
    groups = components(item, items + judge, items + judges)[:items]
    return fit_panel(item, judge, score, weight, items=items, judges=judges, groups=groups, **options)


def is_finite(found):
    parts = vars(found) | vars(found.posterior)
    return all(np.isfinite(part).all() for part in parts.values() if isinstance(part, np.ndarray | float))


def textbook(panel, system, marks, expected):
    """The posterior of (own parts, leniencies, batches), from the whole model written out as one regression."""
    items, judges = np.eye(panel.items), np.eye(panel.judges)
    batches = panel.weights / np.sqrt(panel.weights.sum(1, keepdims=True))
    to_quality = np.hstack([items, 0 * batches, batches])
    scale = system.scale[panel.judge]
    rows = scale[:, None] * to_quality[panel.item]
    rows[:, panel.items : panel.items + panel.judges] = judges[panel.judge]
    precision = panel.weight * system.precision[panel.judge]
    prior = np.repeat([system.own, *system.prior], [panel.items, panel.judges, panel.judges])
    covariance = np.linalg.inv(rows.T * precision @ rows + np.diag(1 / prior))
    mean = covariance @ rows.T @ (precision * (marks - scale * expected[panel.item]))
    balance = np.r_[np.zeros(panel.items + panel.judges), panel.judge_count]
    mean -= covariance @ balance * (balance @ mean) / (balance @ covariance @ balance)
    return mean, covariance, to_quality


@pytest.mark.parametrize("trifling", [0, 1e9], ids=["group by group", "as one"])
def test_both_solvers_match_the_model_written_out(trifling, monkeypatch):
    rng = np.random.default_rng(0)
    (first, their), (second, others) = dealt(rng, 14, 6), dealt(rng, 12, 7)
    item, judge = np.r_[first, 14 + second], np.r_[their, 6 + others]
    score = scored(rng, item, judge)[1]
    panel = Panel(item, judge, score, rng.uniform(0.5, 2, len(item)), 26, 13)
    start = Variances(panel, Extras(), None).starting_point(1)
    habits = replace(start.habits, scale=rng.uniform(0.5, 1.5, 13), noise=rng.uniform(0.5, 2, 13))
    expected = rng.normal(0, 0.2, 26)
    system = System(panel, replace(start, habits=habits, trend=np.ones(1)), expected[None])
    mean, covariance, to_quality = textbook(panel, system, (score - panel.centre) / panel.unit, expected)
    of_quality = to_quality @ covariance @ to_quality.T

    monkeypatch.setattr("reva.models.scores.solver._TRIFLING_WORK", trifling)
    solvers = [Solver(panel, np.repeat([0, 1], [14, 12]), choice) for choice in ("exact", "iterative")]
    for solver in solvers:
        solver.solve(system)
    exact, iterated = (solver.moments for solver in solvers)
    assert exact.effects.ravel() == pytest.approx(mean[26:])
    assert exact.effect_variance.ravel() == pytest.approx(covariance.diagonal()[26:])
    assert exact.own_known == pytest.approx(1 - covariance.diagonal()[:26] / system.own)
    assert exact.variance == pytest.approx(of_quality.diagonal())
    assert exact.with_total == pytest.approx(of_quality.sum(1))
    assert solvers[0].covariance(system) == pytest.approx(of_quality)
    assert system.quality(exact.effects)[0] == pytest.approx(expected + to_quality @ mean)
    assert iterated.effects == pytest.approx(exact.effects, abs=5e-3)


@pytest.mark.parametrize(("items", "judges", "reviews"), [(400, 120, 3), (300, 8, 4), (30, 150, 40)])
def test_whole_fits_agree_across_solvers(items, judges, reviews):
    rng = np.random.default_rng(0)
    item, judge = dealt(rng, items, judges, reviews)
    score = scored(rng, item, judge)[1]
    exact, iterated = (fit(item, judge, score, solver=solver) for solver in ("exact", "iterative"))
    assert (exact.exact, iterated.exact) == (True, False)
    assert np.std((iterated.quality - exact.quality) / exact.quality_sd) < 0.05
    assert iterated.quality_sd == pytest.approx(exact.quality_sd, rel=0.08)


def test_solvers_agree_on_a_chain_of_unequal_rooms():
    rng = np.random.default_rng(0)
    item, judge = rooms(50, step=2)
    score = scored(rng, item, judge)[1] + np.linspace(-1.5, 1.5, 50)[item // 12]
    exact, iterated = (fit(item, judge, score, solver=solver) for solver in ("exact", "iterative"))
    assert np.std((iterated.quality - exact.quality) / exact.quality_sd) < 0.1
    assert iterated.prior_batch_sd == pytest.approx(exact.prior_batch_sd, rel=0.1)


@pytest.mark.parametrize("solver", ["exact", "iterative"])
@pytest.mark.parametrize("judges", [2, 3])
def test_none_of_a_few_busy_judges_is_made_infallible(solver, judges):
    rng = np.random.default_rng(0)
    item, judge = dealt(rng, 2000, judges, judges)
    score = scored(rng, item, judge)[1] + (judge > 0) * rng.normal(0, 0.5, len(item))
    assert fit(item, judge, score, solver=solver).noise == pytest.approx([1, 1.12, 1.12][:judges], rel=0.15)


def test_in_a_crowd_steady_judges_do_not_impose_their_taste():
    rng = np.random.default_rng(0)
    item, judge = dealt(rng, 40, 600, 600)
    taste, steady = rng.normal(0, 0.3, 40), judge < 300
    score = scored(rng, item, judge, noise=np.where(steady, 0.5, 2))[1] + np.where(steady, 1, -1) * taste[item]
    gap = fit(item, judge, score).quality - np.bincount(item, score) / 600
    assert np.polyfit(taste, gap, 1)[0] < 0.2


def test_learns_the_variances_and_covers_the_truth():
    rng = np.random.default_rng(1)
    item, judge = dealt(rng, 3000, 600, 4)
    truth, score = scored(rng, item, judge, leniency=0.7, noise=1.2)
    found = fit(item, judge, score)
    assert found.converged and not found.exact
    assert [found.prior_quality_sd, found.prior_leniency_sd, found.prior_noise] == pytest.approx([1, 0.7, 1.2], rel=0.1)
    assert np.mean(np.abs(found.quality - truth) < 1.645 * found.quality_sd) == pytest.approx(0.9, abs=0.025)


def test_precise_judges_may_still_differ_widely():
    rng = np.random.default_rng(1)
    item, judge = dealt(rng, 60, 8)
    found = fit(item, judge, scored(rng, item, judge, leniency=2, noise=0.05)[1])
    assert found.prior_leniency_sd == pytest.approx(found.leniency.std(ddof=1), rel=0.1)


@pytest.mark.parametrize("count", [8, 300])
def test_a_strong_room_is_not_read_as_lenient_judges(count):
    rng = np.random.default_rng(2)
    item, judge = rooms(count)
    strength = np.linspace(-2, 2, count)
    found = fit(item, judge, scored(rng, item, judge, leniency=0.4)[1] + strength[item // 12])
    assert np.polyfit(strength, found.quality.reshape(count, 12).mean(1), 1)[0] > 0.85


@pytest.mark.parametrize(("items", "judges", "panels"), [(100, 10, 30), (2000, 200, 2)])
@pytest.mark.parametrize("seconded", [0, 0.05])
@pytest.mark.parametrize("leniency", [0.6, 2])
def test_one_review_an_item_does_no_worse_than_the_mean_with_honest_errors(items, judges, panels, seconded, leniency):
    rng, runs = np.random.default_rng(0), []
    for _ in range(panels):
        item, judge = dealt(rng, items, judges, 2)
        kept = (np.arange(len(item)) % 2 == 0) | (item < seconded * items)
        item, judge = item[kept], judge[kept]
        truth, score = scored(rng, item, judge, leniency)
        found, mean = fit(item, judge, score), np.bincount(item, score) / np.bincount(item)
        covered = np.abs(found.quality - truth) < 1.645 * found.posterior.sd
        runs.append([*np.corrcoef([truth, found.quality, mean])[0, 1:], covered.mean()])
    ours, plain, coverage = np.mean(runs, axis=0)
    assert ours > plain - 0.01
    assert 0.84 < coverage < 0.96


def test_finds_noisy_careless_and_backward_judges():
    rng = np.random.default_rng(3)
    item, judge = dealt(rng, 120, 12, 5)
    truth, score = scored(rng, item, judge, noise=0.5)
    score[judge == 0] += rng.normal(0, 1.5, np.sum(judge == 0))
    score[judge == 1] = rng.permutation(score[judge == 1])
    score[judge == 2] *= -1
    found = fit(item, judge, score)
    assert found.noise[0] > 2 * np.median(found.noise)
    assert found.scale[1:3].max() < 0.4
    assert np.flatnonzero(found.contrary).tolist() == [2]
    assert np.corrcoef(found.quality, truth)[0, 1] > 0.94


@pytest.mark.parametrize("cells", [dealt(np.random.default_rng(0), 900, 300), rooms(90), rooms(300, step=2)])
def test_row_order_and_numbering_change_nothing_and_twins_tie(cells):
    rng = np.random.default_rng(4)
    item, judge = cells
    score = scored(rng, item, judge)[1]
    item, judge, score = np.r_[item, [item.max() + 1] * 3], np.r_[judge, judge[:3]], np.r_[score, score[:3]]
    rows, items, judges = (rng.permutation(size) for size in (len(item), item.max() + 1, judge.max() + 1))
    plain, shuffled = fit(item, judge, score), fit(items[item][rows], judges[judge][rows], score[rows])
    assert shuffled.quality[items] == pytest.approx(plain.quality, abs=1e-6)
    assert shuffled.quality_sd[items] == pytest.approx(plain.quality_sd, abs=1e-6)
    assert plain.quality[0] == pytest.approx(plain.quality[-1], abs=1e-12)


@pytest.mark.parametrize(("factor", "shift"), [(1e200, 0), (1e-200, 0), (1, 1e6), (-1, 0)])
def test_the_scale_is_the_judges_own(factor, shift):
    rng = np.random.default_rng(5)
    item, judge = dealt(rng, 30, 9)
    score = scored(rng, item, judge)[1]
    plain, moved = fit(item, judge, score), fit(item, judge, score * factor + shift)
    assert (moved.quality - shift) / factor == pytest.approx(plain.quality, abs=1e-6)
    assert moved.quality_sd / abs(factor) == pytest.approx(plain.quality_sd, abs=1e-6)


def test_a_count_tells_of_quality_only_where_people_chose():
    rng = np.random.default_rng(6)
    truth = np.sort(rng.standard_normal(200))
    item = np.repeat(np.arange(200), np.repeat([2, 10], 100))
    judge = (rng.integers(40, size=200)[item] + np.arange(len(item))) % 40
    score = truth[item] + rng.standard_normal(len(item))
    # Two more items, each scored exactly average by judges of their own, one twice and one ten times.
    average = np.mean(np.bincount(item, score) / np.bincount(item))
    item, judge = np.r_[item, [200] * 2, [201] * 10], np.r_[judge, 40 + np.arange(12)]
    score = np.r_[score, [average] * 12]
    assigned, chosen = (fit(item, judge, score, self_selected=flag).quality[-2:] for flag in (False, True))
    assert abs(assigned[1] - assigned[0]) < 0.1
    assert chosen[1] - chosen[0] > 0.4


@pytest.mark.parametrize("solver", ["exact", "iterative"])
@given(
    cells=st.dictionaries(st.tuples(st.integers(0, 5), st.integers(0, 4)), st.integers(1, 5), max_size=30),
    weighted=st.booleans(),
)
def test_any_small_panel_settles_on_finite_answers(solver, cells, weighted):
    item, judge = np.array(list(cells), dtype=int).reshape(-1, 2).T
    weight = (1 + (item + 2 * judge) % 4) / 2.5 if weighted else None
    found = fit_panel(item, judge, np.array(list(cells.values())), weight, items=7, judges=6, solver=solver)
    assert found.converged
    assert is_finite(found)
    assert found.quality_sd.min() > 0
    assert found.leniency[5] == 0
    assert found.leniency_sd[5] == pytest.approx(found.prior_leniency_sd)


@pytest.mark.parametrize("solver", ["exact", "iterative"])
@given(
    cells=st.dictionaries(
        st.tuples(st.integers(0, 7), st.integers(0, 3)),
        st.tuples(st.floats(-1e300, 1e300) | st.integers(1, 5), st.floats(1e-150, 1e150) | st.just(1)),
        min_size=1,
    ),
    weighted=st.booleans(),
    screening=st.booleans(),
)
def test_any_finite_input_gives_a_finite_fit(solver, cells, weighted, screening):
    (item, judge), (score, weight) = np.array(list(cells)).T, np.array(list(cells.values()), dtype=float).T
    options = {"items": 8, "judges": 4, "solver": solver, "extras": Extras(screening=screening)}
    assert is_finite(fit_panel(item, judge, score, weight if weighted else None, **options))


@pytest.mark.parametrize("seed", range(2))
def test_with_its_extras_off_it_is_the_mixed_model_of_statsmodels(seed):
    from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

    rng = np.random.default_rng(seed)
    item, judge = dealt(rng, 30, 10, 4)
    kept = (rng.random(len(item)) < 0.7) | (np.arange(len(item)) % 4 == 0)
    item, judge = item[kept], judge[kept]
    score, ones = 5 + scored(rng, item, judge, leniency=0.9)[1], np.ones((len(item), 1))
    names = [[[str(code) for code in range(size)]] for size in (30, 10)]
    crossed = VCSpec(["item", "judge"], names, [[np.eye(30)[item]], [np.eye(10)[judge]]])
    theirs = MixedLM(score, ones, ones.ravel(), exog_vc=crossed).fit(reml=True, gtol=1e-8)
    effects, covariance = np.asarray(theirs.random_effects[1]), np.asarray(theirs.random_effects_cov[1])

    ours, centring = fit(item, judge, score, extras=TEXTBOOK), np.eye(30) - 1 / 30
    deviations = [ours.prior_quality_sd, ours.prior_leniency_sd, ours.prior_noise]
    assert deviations == pytest.approx(np.sqrt([*theirs.vcomp, theirs.scale]), rel=1e-3)
    assert ours.quality == pytest.approx(theirs.fe_params[0] + effects[:30], abs=1e-3)
    assert ours.leniency == pytest.approx(effects[30:], abs=1e-3)
    assert ours.leniency_sd == pytest.approx(np.sqrt(covariance.diagonal()[30:]), rel=1e-3)
    assert ours.quality_sd == pytest.approx(np.sqrt(np.diag(centring @ covariance[:30, :30] @ centring)), rel=1e-3)


@pytest.mark.parametrize("cells", [dealt(np.random.default_rng(0), 36, 9), rooms(3)], ids=["mixed", "rooms"])
def test_the_variances_maximise_the_objective_in_the_manual(cells, monkeypatch):
    from scipy.optimize import minimize

    monkeypatch.setattr("reva.models.scores.fit._TOLERANCE", 1e-4)
    (item, judge), rng = cells, np.random.default_rng(1)
    score = scored(rng, item, judge)[1] + item // 12
    score = (score - score.mean()) / score.std()
    of_item, of_judge = np.eye(36)[item], np.eye(9)[judge]
    of_batch = of_item @ of_item.T @ of_judge / np.sqrt(3)
    shapes = np.array([z @ z.T for z in (of_item, of_judge, of_batch, np.eye(len(item)))])
    batch_median = 0.02 + Panel(item, judge, score, None, 36, 9).in_rooms * 0.98

    def loss(logs):
        own, leniency, batch, noise = logs
        covariance = np.tensordot(np.exp(logs), shapes, 1)
        inverse = np.linalg.inv(covariance)
        residual = score - inverse.sum(0) @ score / inverse.sum()
        deviance = np.linalg.slogdet(covariance)[1] + np.log(inverse.sum()) + residual @ inverse @ residual
        normal = (np.array([own, noise]) - np.log(0.4)) / 1.5
        heavy = np.array([(leniency - noise - np.log(0.25)) / 0.5, batch - own - np.log(batch_median)])
        return deviance / 2 + normal @ normal / 2 + np.log1p(heavy**2 / 2).sum()

    found = fit(item, judge, score, extras=Extras(habits=False))
    batch = found.prior_batch_sd**2
    ours = np.log([found.prior_quality_sd**2 - batch, found.prior_leniency_sd**2, batch, found.prior_noise**2])
    assert loss(ours) < minimize(loss, np.full(4, -1.0)).fun + 0.01
