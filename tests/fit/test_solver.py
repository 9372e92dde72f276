import numpy as np
import pytest
from scipy.optimize import least_squares

from derender.fit.path import fit_path
from derender.fit.solver import Bound, Linear, cauchy, solve, squared
from derender.geometry.rigs import RIGS
from derender.reconstruct.motions.viterbi import cheapest_path


@pytest.mark.parametrize("count", [8, 30, 900])
def test_a_chain_has_the_answer_and_the_covariance_of_linear_algebra(count):
    rng, columns = np.random.default_rng(count), np.arange(count)[:, None]
    targets = rng.normal(size=(count, 1))
    factors = [
        Linear("data", columns, np.full((1, 1), 2.0), 2 * targets),
        Linear("chain", columns[:-1] + (0, 1), np.array([[-3.0, 3.0]])),
    ]
    solution = solve(factors, np.zeros((1, count)), 1e6, [0])
    matrix = np.vstack([2 * np.eye(count), 3 * np.diff(np.eye(count), axis=0)])
    wanted = np.append(2 * targets, np.zeros(count - 1))
    answer, (squares,), *_ = np.linalg.lstsq(matrix, wanted)
    assert solution.values[0] == pytest.approx(answer)
    assert solution.cost == pytest.approx(squares / 2)
    assert set(solution.costs) == {"data", "chain"}
    variances = solution.covariance(columns).ravel()
    assert variances == pytest.approx(np.diag(np.linalg.inv(matrix.T @ matrix)))


def test_a_robust_fit_agrees_with_scipy_and_leaves_fixed_values_alone(monkeypatch):
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(40, 3))
    target = matrix @ (1, 2, 3) + rng.normal(size=40) + 30 * (rng.random(40) < 0.2)
    factor = Linear("points", np.arange(3)[None], matrix, target, cauchy(2.0))
    hurried, solution = (
        solve([factor], np.array([[0.0, 0, 3]]), [100, 100, 0], [0], iterations=n) for n in (2, 60)
    )
    assert (hurried.termination, solution.termination) == ("iterations", "converged")
    misses = matrix @ hurried.values[0] - target
    assert hurried.cost == pytest.approx(2 * np.log1p(misses**2 / 4).sum())
    fit = least_squares(lambda v: matrix @ (*v, 3) - target, [0, 0], loss="cauchy", f_scale=2)
    # By default the solver stops within a fifth of a standard deviation, which here is 0.05.
    assert solution.values[0] == pytest.approx([*fit.x, 3], abs=0.05)
    monkeypatch.setattr("derender.fit.solver._CONVERGED", 1e-10)
    exact = solve([factor], np.array([[0.0, 0, 3]]), [100, 100, 0], [0], iterations=60)
    assert exact.values[0] == pytest.approx([*fit.x, 3], abs=1e-3)


def test_a_jump_takes_its_depth_from_take_off_and_landing():
    times = np.arange(40) / 35
    flying = (times > 0.3) & (times < 0.8)
    lift = np.where(flying, 8 * (times - 0.3) * (0.8 - times), 0)
    true = np.column_stack([1 - 1.5 * times, 0.1 + lift, np.full(40, -2.5)])
    rays = true - RIGS["one_goal"].position
    precisions = np.linalg.inv(0.002**2 * np.eye(3) + 0.03**2 * rays[:, None] * rays[..., None])
    planes = ~flying[:, None] * np.array([0, 1, 0, 0.1])
    path, sigmas = fit_path(times, true + 0.04 * rays, precisions, planes, flying)
    assert np.abs(path - true).max() < 0.02
    assert sigmas[flying, 1].mean() > sigmas[~flying, 1].mean()


def test_viterbi_matches_exhaustive_search():
    rng = np.random.default_rng(0)
    for _ in range(20):
        costs, switches = rng.random((5, 3)), rng.random((3, 3))
        paths = np.array(list(np.ndindex((3,) * 5)))
        totals = costs[np.arange(5), paths].sum(1) + switches[paths[:, :-1], paths[:, 1:]].sum(1)
        assert (cheapest_path(costs, switches) == paths[totals.argmin()]).all()


class Arctangent:
    """From beyond 1.4, a full Gauss-Newton step on this residual overshoots, and diverges."""

    name, columns = "arctangent", np.zeros((1, 1), int)

    def bind(self, values, slack):
        return Bound.numerically(lambda x: 10 * np.arctan(x), squared)


def test_a_step_that_would_raise_the_cost_is_shortened():
    starts = np.array([[0.5], [2.0], [-4.0]])
    costs = [solve([Arctangent()], starts, 1e3, [0], iterations=n).cost for n in range(1, 8)]
    assert (np.diff(costs, axis=0) <= 0).all()
    solution = solve([Arctangent()], starts, 1e3, [0], iterations=20)
    assert (solution.termination, np.abs(solution.values).max() < 0.02) == ("converged", True)
