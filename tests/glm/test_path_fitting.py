import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet

import helpers as h
from tests.solvers.problems import FAMILIES, assert_optimal, draw_problem, draw_response

ORTHOGONAL_X = pd.DataFrame({"a": [-1, -1, 1, 1], "b": [-1, 1, -1, 1]})
GAUSSIAN_Y = [97, 97, 103, 103]
seeded_settings = settings(derandomize=True, deadline=None, max_examples=40, database=None)
seeds, families = st.integers(0, 10**6), st.sampled_from(FAMILIES)
alphas = st.sampled_from([0, 0.05, 0.5, 1])
parametrize_family = pytest.mark.parametrize("family", FAMILIES)


@pytest.mark.parametrize(
    ("alpha", "lam", "textbook", "beta"),
    [
        (0, 1, False, 2.25),
        (0, 1, True, 1.5),
        (0.5, 1, False, 2.142857),
        (1, 1, False, 2),
        (0, 0.01, False, 2.990033),
    ],
)
def test_fit_path_gaussian_hand_calculations(alpha, lam, textbook, beta):
    for lambdas in (None, [lam]):
        path = h.fit_path(ORTHOGONAL_X, GAUSSIAN_Y, alpha=alpha, lambdas=lambdas, textbook=textbook)
        assert path.coef(lam).to_dict() == pytest.approx(
            {"(Intercept)": 100, "a": beta, "b": 0}, abs=5e-7
        )


def test_fit_path_lambda_max_hand_calculation():
    assert h.fit_path(ORTHOGONAL_X, GAUSSIAN_Y, alpha=0).lambdas[0] == pytest.approx(3000)
    weighted_path = h.fit_path(ORTHOGONAL_X, GAUSSIAN_Y, weights=[3, 1, 1, 1])
    repeated_rows_path = h.fit_path(
        ORTHOGONAL_X.to_numpy()[[0, 0, 0, 1, 2, 3]], [97, 97, *GAUSSIAN_Y]
    )
    assert weighted_path.lambdas[0] == pytest.approx(2.828427) == repeated_rows_path.lambdas[0]
    assert weighted_path.nonzero[:2].tolist() == [0, 1]


def test_fit_path_binomial_hand_calculation():
    assert h.fit_path(ORTHOGONAL_X, [0, 0, 1, 1], "binomial").coef(0.1)["a"] == pytest.approx(
        np.log(9)
    )


def test_fit_path_offset_and_weighted_rate_agree_only_without_penalty():
    counts, exposure = np.array([1, 2, 3, 12]), np.array([1, 2, 1, 4])
    with_offset = h.fit_path(ORTHOGONAL_X, counts, "poisson", offset=np.log(exposure))
    as_rate = h.fit_path(ORTHOGONAL_X, counts / exposure, "poisson", weights=exposure)
    actual = [path.coef(lam)["a"] for lam in (0.1, 0) for path in (with_offset, as_rate)]
    assert actual == pytest.approx([0.510325, 0.475516, 0.549306, 0.549306], abs=5e-7)


@seeded_settings
@given(seeds, families, alphas, st.sampled_from([(40, 1), (120, 8), (25, 40), (70, 35), (30, 320)]))
def test_fit_path_satisfies_kkt_conditions(seed, family, alpha, shape):
    X, y = draw_problem(seed, family, *shape)
    rng = np.random.default_rng(seed)
    weights, offset = rng.uniform(0.1, 3, len(y)), rng.normal(0, 0.3, len(y))
    factors = rng.uniform(0.5, 2, shape[1])
    factors[0] *= shape[1] == 1 or seed % 2
    path = h.fit_path(X, y, family, alpha, None, weights, offset, factors)
    assert_optimal(path, X, y, weights, offset, factors)


@seeded_settings
@given(seeds, families, alphas)
def test_fit_path_integer_weights_equal_repeated_rows(seed, family, alpha):
    X, y = draw_problem(seed, family)
    weights = np.random.default_rng(seed).integers(0, 4, len(y))
    weighted_path = h.fit_path(X, y, family, alpha, weights=weights)
    repeated_rows_path = h.fit_path(X.repeat(weights, axis=0), y.repeat(weights), family, alpha)
    assert_allclose(weighted_path.lambdas, repeated_rows_path.lambdas)
    assert_allclose(weighted_path.coefs, repeated_rows_path.coefs, atol=1e-6)


@seeded_settings
@given(seeds, families, alphas)
def test_fit_path_invariant_to_row_order_and_column_units(seed, family, alpha):
    X, y = draw_problem(seed, family)
    rng = np.random.default_rng(seed)
    order, column_scales = rng.permutation(len(y)), 10.0 ** rng.integers(-8, 9, X.shape[1])
    X_rescaled = (X + rng.integers(-1, 2, X.shape[1])) * column_scales
    first, second = (
        h.fit_path(X, y, family, alpha),
        h.fit_path(X_rescaled[order], y[order], family, alpha),
    )
    assert_allclose(first.predict(X, link=True), second.predict(X_rescaled, link=True), atol=1e-6)


@parametrize_family
def test_fit_path_zero_lambda_matches_statsmodels(family):
    X, y = draw_problem(1, family)
    log_link = sm.families.links.Log()
    reference_family = {
        "gaussian": sm.families.Gaussian(),
        "binomial": sm.families.Binomial(),
        "poisson": sm.families.Poisson(),
        "gamma": sm.families.Gamma(log_link),
        "tweedie": sm.families.Tweedie(log_link, var_power=1.2),
    }[family]
    expected = sm.GLM(y, sm.add_constant(X), reference_family).fit(tol=1e-13).params
    power = 1.2 if family == "tweedie" else None
    for alpha in (0, 1):
        path = h.fit_path(X, y, family, alpha, power=power)
        assert_allclose(path.coef(0), expected, atol=1e-6)


def test_fit_path_textbook_objective_matches_sklearn():
    X, y = draw_problem(2, "gaussian")
    reference = ElasticNet(alpha=0.3, l1_ratio=0.4, tol=1e-12).fit(X / X.std(axis=0), y)
    path = h.fit_path(X, y, alpha=0.4, lambdas=0.3, textbook=True)
    assert_allclose(path.standardized[0], reference.coef_, atol=1e-8)


def append_columns(create_columns):
    return lambda rng, X, y: (np.column_stack([X, create_columns(rng, X)]), y)


ILL_CONDITIONED = {
    "duplicate": append_columns(lambda rng, X: X[:, :2]),
    "near duplicate": append_columns(lambda rng, X: X[:, 0] + 1e-4 * rng.normal(size=len(X))),
    "very near duplicate": append_columns(lambda rng, X: X[:, 0] + 1e-8 * rng.normal(size=len(X))),
    "exact sum": append_columns(lambda rng, X: X[:, 0] + X[:, 2] - X[:, 3]),
    "every level": append_columns(lambda rng, X: np.eye(4)[rng.integers(0, 4, len(X))]),
    "constants": append_columns(lambda rng, X: np.full((len(X), 3), [0.1, 0, 1e9])),
    "outlier": append_columns(lambda rng, X: np.r_[1e6, rng.normal(size=len(X) - 1)]),
    "one row's dummy": append_columns(lambda rng, X: np.eye(len(X), 3)),
}


@parametrize_family
@pytest.mark.parametrize("kind", ILL_CONDITIONED)
def test_fit_path_ill_conditioned_columns(kind, family):
    for seed in range(3):
        X, y = ILL_CONDITIONED[kind](np.random.default_rng(seed), *draw_problem(seed, family))
        for alpha in (0, 0.5, 1):
            assert_optimal(h.fit_path(X, y, family, alpha), X, y)
            assert_optimal(h.fit_path(X, y, family, alpha, [0.1, 1e-3, 1e-6]), X, y)


@parametrize_family
@pytest.mark.parametrize("kind", ["duplicate", "exact sum", "every level", "constants"])
def test_fit_path_zero_lambda_with_dependent_columns(kind, family):
    X, y = ILL_CONDITIONED[kind](np.random.default_rng(0), *draw_problem(0, family))
    expected = h.fit_baseline(X, y, family).predict(X)
    for alpha in (0, 1):
        assert_allclose(h.fit_path(X, y, family, alpha).predict(X, 0), expected, atol=1e-5)


@parametrize_family
def test_fit_path_constant_column_and_large_mean(family):
    X, y = draw_problem(3, family)
    X_shifted = np.column_stack([X[:, 0] + 1e9, X[:, 1:], np.full(len(y), 0.1)])
    reference_path, path = h.fit_path(X, y, family, 0.5), h.fit_path(X_shifted, y, family, 0.5)
    assert not path.coefs[:, -1].any()
    assert_allclose(path.coefs[:, :-1], reference_path.coefs, atol=1e-6)
    assert_allclose(
        path.predict(X_shifted, link=True), reference_path.predict(X, link=True), atol=1e-5
    )


@pytest.mark.parametrize("family", ["gaussian", "poisson", "gamma", "tweedie"])
@pytest.mark.parametrize("response_scale", [1e-6, 5e6])
def test_fit_path_extreme_response_scale(family, response_scale):
    X, y = draw_problem(4, family)
    for alpha in (0, 1):
        assert_optimal(h.fit_path(X, response_scale * y, family, alpha), X, response_scale * y)


def test_fit_path_gaussian_equivariant_to_response_scale():
    X, y = draw_problem(4, "gaussian")
    dollars_path, thousands_path = h.fit_path(X, 1000 * y, alpha=0.3), h.fit_path(X, y, alpha=0.3)
    assert_allclose(dollars_path.predict(X), 1000 * thousands_path.predict(X), atol=1e-6)


@pytest.mark.parametrize("family", ["binomial", "poisson", "tweedie"])
def test_fit_path_rare_events(family):
    rng = np.random.default_rng(5)
    X = draw_problem(5, family, n=4000)[0]
    y = draw_response(rng, family, X[:, 0] - 8)
    assert 0 < np.count_nonzero(y) < 12
    assert_optimal(h.fit_path(X, y, family), X, y)


def test_fit_path_separation_requires_positive_lambda():
    X = pd.DataFrame(draw_problem(6, "binomial")[0]).add_prefix("x")
    y = 1.0 * (X["x2"] > 0)
    for alpha in (0, 1):
        path = h.fit_path(X, y, "binomial", alpha, [1e-2, 1e-5, 1e-8])
        assert_optimal(path, X.to_numpy(), y.to_numpy(), tolerance=1e-10)
        with pytest.raises(h.ConvergenceError, match="no finite fit at λ = 0") as error:
            path.predict(X, 0)
        assert (error.value.parameter, error.value.value) == ("lambdas", ("x2",))
    with pytest.raises(h.ConvergenceError, match="penalty factor of 0") as error:
        h.fit_path(X, y, "binomial", penalty_factor={"x2": 0})
    assert (error.value.parameter, error.value.value) == ("penalty_factor", ("x2",))


def test_fit_path_rejects_zero_lambda_for_level_without_claims():
    X, y = draw_problem(7, "poisson")
    y[X[:, 4] == 1] = 0
    with pytest.raises(h.ConvergenceError) as error:
        h.fit_path(X, y, "poisson", lambdas=0)
    assert error.value.value == ("x5",)


def test_fit_path_rejects_zero_lambda_with_too_many_coefficients():
    with pytest.raises(h.ConvergenceError, match="more coefficients"):
        h.fit_path(*draw_problem(0, "gaussian", n=8, p=8), lambdas=0)


def test_fit_path_raises_without_convergence():
    X = draw_problem(6, "binomial")[0]
    with pytest.raises(h.ConvergenceError, match="did not converge"):
        h.fit_path(X, X[:, 2] > 0, "binomial", lambdas=1e-300)


def test_predict_matches_columns_by_name():
    path = h.fit_path(ORTHOGONAL_X, [97, 99, 103, 104], offset=[0, 0, 0, 1])
    all_predictions = path.predict(ORTHOGONAL_X, 0.1, offset=[0, 0, 0, 1])
    assert path.predict(ORTHOGONAL_X.loc[[3], ["b", "a"]], 0.1, offset=[1]) == pytest.approx(
        all_predictions[3]
    )
    assert pickle.loads(pickle.dumps(path)).coef(0.123).equals(path.coef(0.123))
    with pytest.raises(ValueError, match="fitted with an offset"):
        path.predict(ORTHOGONAL_X, 0.1)
    with pytest.raises(ValueError, match="lacks b"):
        path.predict(ORTHOGONAL_X[["a"]], 0.1, offset=[0, 0, 0, 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"family": "gamma", "y": [1, 2, 0, 0]}, "positive.*position 2 is 0"),
        ({"family": "poisson", "y": pd.Series([1, -2, 0, 0])}, "negative.*row 1 is -2"),
        ({"family": "binomial"}, "between 0 and 1.*position 0 is 97"),
        ({"family": "binomial", "y": [1, 1, 1, 1]}, "1 in every row"),
        ({"family": "poison"}, "Did you mean 'poisson'"),
        ({"family": "tweedie", "power": 2}, "strictly between"),
        ({"family": "poisson", "offset": [1, 2, 3, 365]}, "its logarithm"),
        ({"y": [5, 5, 5, 5]}, "no default grid"),
        ({"y": [1, 2, 3]}, "4 rows but `y` has 3"),
        ({"y": pd.Series(GAUSSIAN_Y, index=[3, 2, 1, 0])}, "different indexes"),
        ({"X": ORTHOGONAL_X.assign(b=[1, None, 1, 1])}, "column 'b' is nan at row 1"),
        ({"X": ORTHOGONAL_X.assign(b=list("wxyz"))}, "'b' of `X` is not numeric"),
        ({"alpha": 2}, "between 0 and 1"),
        ({"lambdas": [1, -1]}, "not be negative"),
        ({"weights": [1, -1, 1, 1]}, "not be negative"),
        ({"penalty_factor": [1]}, "1 values but `X` has 2"),
        ({"penalty_factor": {"aa": 0}}, "Did you mean 'a'"),
    ],
)
def test_fit_path_rejects_invalid_input(arguments, message):
    with pytest.raises(h.InputError, match=message) as error:
        h.fit_path(**{"X": ORTHOGONAL_X, "y": GAUSSIAN_Y, **arguments})
    assert error.value.parameter in {"X", "y", "lambdas", *arguments}


def test_fit_path_rejects_oversized_design():
    with pytest.raises(ValueError, match="may pass 5,000"):
        h.fit_path(np.broadcast_to(1.0, (5001, 5001)), np.ones(5001))
