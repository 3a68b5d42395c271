import threading
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer

import helpers as h
from helpers.solvers import NewtonSolver

STATSMODELS_FAMILIES = {
    "gaussian": sm.families.Gaussian(),
    "binomial": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
    "gamma": sm.families.Gamma(sm.families.links.Log()),
    "tweedie": sm.families.Tweedie(var_power=1.5),
}


def draw_portfolio(family, n=400, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 3)), columns=["a", "b", "c"])
    X["d"] = rng.integers(0, 2, n)
    eta = X.to_numpy() @ [0.5, -0.3, 0, 0.4]
    y = {
        "gaussian": eta + rng.normal(size=n),
        "binomial": 1.0 * (eta + rng.logistic(size=n) > 0),
        "poisson": 1.0 * rng.poisson(np.exp(eta)),
        "gamma": rng.gamma(2, np.exp(eta)),
        "tweedie": rng.gamma(rng.poisson(np.exp(eta)), 1.0),
    }[family]
    return X, y, rng.uniform(0.2, 3, n), rng.normal(0, 0.3, n)


def is_separated(X, y, family):
    """Apply the definition of separation as one linear program over all rows and columns."""
    Z = np.column_stack([np.ones(len(y)), X])
    boundary_signs = np.where(y == 0, -1.0, (y == 1) * (family == "binomial"))
    margins = (Z * boundary_signs[:, None])[boundary_signs != 0]
    if not len(margins):
        return False
    interior_rows = Z[boundary_signs == 0]
    solution = linprog(
        -margins.sum(axis=0),
        -margins,
        np.zeros(len(margins)),
        interior_rows,
        np.zeros(len(interior_rows)),
        bounds=(-1, 1),
    )
    return -solution.fun > 1e-6


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("family", STATSMODELS_FAMILIES)
def test_fit_baseline_matches_statsmodels(family, is_weighted):
    X, y, weights, offset = draw_portfolio(family)
    weights, offset = (weights, offset) if is_weighted else (None, None)
    reference = sm.GLM(
        y, sm.add_constant(X), STATSMODELS_FAMILIES[family], offset, var_weights=weights
    ).fit(tol=1e-11, tol_criterion="params")
    fit = h.fit_baseline(X, y, family, weights, offset)
    assert fit.failure is None
    np.testing.assert_allclose(fit.coef(), reference.params, atol=1e-8)
    np.testing.assert_allclose(fit.predict(X, offset), reference.fittedvalues, rtol=1e-7, atol=1e-8)


def test_fit_baseline_poisson_offset_gives_log_rate_ratio():
    fit = h.fit_baseline([-1, -1, 1, 1], [1, 2, 3, 12], "poisson", offset=np.log([1, 2, 1, 4]))
    assert fit.coefs[0] == pytest.approx(0.549306, abs=1e-6)


def test_baseline_repr_prints_exact_zero():
    fit = h.fit_baseline([0, 0, 1, 1], [1, 2, 3, 12], "poisson", offset=np.log([1, 2, 1, 4]))
    assert repr(fit).split()[-4:] == ["(Intercept)", "0", "x1", "1.0986"]


def test_fit_baseline_quasi_complete_separation():
    fit = h.fit_baseline([0, 0, 0, 0, 1, 1], [0, 1, 0, 1, 1, 1], "binomial")
    assert (fit.failure.kind, fit.failure.columns) == ("separation", ("x1",))
    assert (fit.failure.cause.separated_row_count, fit.failure.cause.row_count) == (2, 6)
    assert "2 of 6 rows" in repr(fit)
    assert np.isnan(fit.coef()).all()
    with pytest.raises(ValueError, match="failed"):
        fit.predict([1])


def test_fit_baseline_too_many_coefficients():
    X = np.random.default_rng(0).normal(size=(5, 5))
    assert h.fit_baseline(X, np.arange(5)).failure.kind == "too many coefficients"
    np.testing.assert_allclose(h.fit_baseline(X[:, :4], X[:, 4]).predict(X[:, :4]), X[:, 4])


@pytest.mark.parametrize("family", ["poisson", "tweedie"])
def test_fit_baseline_level_without_claims_is_separation(family):
    levels = pd.get_dummies(np.repeat(["a", "b", "c"], 3))
    y = [0, 1, 2, 3, 0, 1, 0, 0, 0]
    assert h.fit_baseline(levels[["b", "c"]], y, family).failure.columns == ("c",)
    failure = h.fit_baseline(levels[["a", "b"]], y, family).failure
    assert (failure.columns, failure.cause.contributing_columns) == (("b",), ("a",))


@pytest.mark.parametrize(("family", "value"), [("binomial", 0), ("binomial", 1), ("poisson", 0)])
def test_fit_baseline_constant_boundary_outcome_is_separation(family, value):
    assert h.fit_baseline([1, 2, 3], [value] * 3, family).failure.kind == "separation"


def test_fit_baseline_separation_ignores_zero_weight_rows():
    x, y = [1, 2, 3, 4, 5], [0, 0, 1, 1, 0]
    assert h.fit_baseline(x, y, "binomial").failure is None
    assert h.fit_baseline(x, y, "binomial", [1, 1, 1, 1, 0]).failure.kind == "separation"


def test_fit_baseline_minimal_overlap_is_not_separation():
    x = np.r_[np.linspace(-1, -0.1, 20), 1e-5, -1e-5, np.linspace(0.1, 1, 20)]
    assert h.fit_baseline(x, np.arange(42) > 20, "binomial").failure is None


def draw_small_problem(seed, family):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(10, 60), rng.integers(1, 8)
    X = [rng.normal(size=(n, p)), rng.integers(0, 3, (n, p)), rng.random((n, p)) < 0.25][seed % 3]
    X = np.column_stack([X, X[:, 0] * 1.0 + X[:, -1]])[:, rng.permutation(p + 1)]
    eta = (X - X.mean(axis=0)) @ rng.normal(size=p + 1)
    if family == "binomial":
        return X, 1.0 * (eta + rng.logistic(size=n) > 0), rng
    return X, 1.0 * rng.poisson(np.exp(np.minimum(eta - 1.5, 2))), rng


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_separation_matches_linear_program_and_ends_without_columns(family, seeds=range(120)):
    failure_kinds = []
    for seed in seeds:
        X, y, rng = draw_small_problem(seed, family)
        column_scales = 10.0 ** rng.integers(-4, 7, X.shape[1])
        frame = pd.DataFrame((X + rng.integers(0, 100, X.shape[1])) * column_scales).rename(
            columns=str
        )
        failure = h.fit_baseline(frame, y, family).failure
        failure_kinds.append(failure and failure.kind)
        assert failure_kinds[-1] == ("separation" if is_separated(X, y, family) else None), seed
        if failure and 0 < len(failure.columns) < X.shape[1]:
            remaining_columns = frame.drop(columns=list(failure.columns))
            assert h.fit_baseline(remaining_columns, y, family).failure is None, seed
    assert 0.15 < failure_kinds.count("separation") / len(failure_kinds) < 0.85


def test_separation_in_breast_cancer_names_few_columns():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    failure = h.fit_baseline(X, y, "binomial").failure
    assert failure.kind == "separation" and 1 <= len(failure.columns) <= 4
    assert all(name in failure.advice for name in failure.columns)
    assert h.fit_baseline(X.drop(columns=list(failure.columns)), y, "binomial").failure is None


def test_separation_in_wide_data_ends_without_columns():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.normal(size=(120, 70))).add_prefix("x"), rng.integers(0, 2, 120)
    failure = h.fit_baseline(X, y, "binomial").failure
    assert is_separated(X, y, "binomial") and 0 < len(failure.columns) < 15
    assert not is_separated(X.drop(columns=list(failure.columns)), y, "binomial")


def test_separation_by_two_columns_names_one():
    X, y, *_ = draw_portfolio("binomial", n=5000)
    X["paid"] = X["a"] * 3 + (y - 0.5) * np.abs(X["c"])
    failure = h.fit_baseline(X, y, "binomial").failure
    assert failure.columns in [("paid",), ("a",)]


@pytest.mark.parametrize("family", STATSMODELS_FAMILIES)
def test_fit_baseline_drops_dependent_columns(family):
    X, y, *_ = draw_portfolio(family)
    X_with_dependent_columns = X.assign(total=X.a + 2 * X.b + 7, tenth=0.1, not_d=1 - X.d)
    fit = h.fit_baseline(X_with_dependent_columns, y, family)
    assert fit.dropped == ("total", "tenth", "not_d") and "tenth" in repr(fit)
    np.testing.assert_allclose(fit.coefs, [*h.fit_baseline(X, y, family).coefs, 0, 0, 0], atol=1e-9)


@pytest.mark.parametrize("family", STATSMODELS_FAMILIES)
def test_fit_baseline_invariant_to_affine_recoding(family):
    X, y, *_ = draw_portfolio(family)
    X_recoded = X.assign(a=X.a + 1e9, c=X.b + 1e-6 * X.c, d=X.d * 1e-12)
    fit = h.fit_baseline(X_recoded, y, family)
    assert fit.dropped == ()
    expected = h.fit_baseline(X, y, family).predict(X)
    np.testing.assert_allclose(fit.predict(X_recoded), expected, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("response_scale", [1e-18, 1e9])
@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma", "tweedie"])
def test_fit_baseline_equivariant_to_response_scale(family, response_scale):
    X, y, *_ = draw_portfolio(family)
    expected = h.fit_baseline(X, y, family).predict(X) * response_scale
    np.testing.assert_allclose(
        h.fit_baseline(X, y * response_scale, family).predict(X), expected, rtol=1e-7
    )


@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma", "tweedie"])
def test_fit_baseline_constant_response(family):
    X = draw_portfolio(family)[0]
    np.testing.assert_allclose(h.fit_baseline(X, np.full(400, 0.3), family).predict(X), 0.3)


@pytest.mark.parametrize("family", ["binomial", "poisson", "tweedie"])
def test_fit_baseline_unaffected_by_consistent_outlier(family):
    X, y, *_ = draw_portfolio(family)
    row = int(np.argmin(y))
    expected = h.fit_baseline(X.drop(index=row), np.delete(y, row), family).coef()
    X.loc[row, "b"] = 999_999
    np.testing.assert_allclose(h.fit_baseline(X, y, family).coef(), expected, atol=1e-6)


def test_fit_baseline_overflow_is_no_convergence():
    X, y, *_ = draw_portfolio("gaussian")
    assert h.fit_baseline(X, y * 1e200).failure.kind == "no convergence"
    assert h.fit_baseline(X * 1e200, y).failure.kind == "no convergence"


def test_fit_baseline_rejects_nonzero_gradient(monkeypatch):
    X, y, *_ = draw_portfolio("poisson")
    monkeypatch.setattr(NewtonSolver, "take_step", lambda self: False)
    assert h.fit_baseline(X, y, "poisson").failure.kind == "no convergence"


def test_failure_on_reports_prediction_overflow():
    X, y, *_ = draw_portfolio("poisson")
    fit = h.fit_baseline(X, y, "poisson")
    assert fit.failure_on(X) is None
    X.loc[3, "a"] = 1e6
    failure = fit.failure_on(X)
    assert (failure.kind, failure.columns) == ("non-finite predictions", ("a",))


def test_predict_matches_columns_by_name_and_requires_offset():
    X, y, _, offset = draw_portfolio("poisson")
    fit = h.fit_baseline(X, y, "poisson", offset=offset)
    single_prediction = fit.predict(X.iloc[[5], ::-1], offset[[5]])
    assert single_prediction == pytest.approx(fit.predict(X, offset)[5])
    with pytest.raises(ValueError, match="offset"):
        fit.predict(X)
    with pytest.raises(ValueError, match="`X`"):
        fit.predict(X.drop(columns="c"), offset)


def test_fit_baseline_runs_concurrently_without_changing_warning_filters(monkeypatch):
    X, y, *_ = draw_portfolio("poisson")
    X.loc[int(np.argmin(y)), "b"] = 999_999  # its mean underflows
    expected = h.fit_baseline(X, y, "poisson").coefs
    barrier, solve = threading.Barrier(3, timeout=30), NewtonSolver.solve

    def solve_after_barrier(solver):
        barrier.wait()
        return solve(solver)

    monkeypatch.setattr(NewtonSolver, "solve", solve_after_barrier)
    with warnings.catch_warnings(action="error"), ThreadPoolExecutor(3) as executor:
        filters = list(warnings.filters)
        fits = list(executor.map(lambda _: h.fit_baseline(X, y, "poisson"), range(3)))
        assert warnings.filters == filters
    np.testing.assert_allclose([fit.coefs for fit in fits], [expected] * 3)
