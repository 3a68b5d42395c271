"""The nested comparison, against an independent expected loop and where the baseline fails."""

import time
import warnings

import joblib
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.compose import make_column_transformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.linear_model import ElasticNet, PoissonRegressor
from sklearn.metrics import mean_poisson_deviance, mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import helpers as h
from helpers.solvers import NewtonSolver
from tests.workflow.tables import SMALL_GRID, get_options, make_policies

LAMBDAS = [0.3, 0.1, 0.03, 0.003]


def encode_with_scikit_learn(fitting, held_out, reference):
    columns = make_column_transformer(
        (SimpleImputer(strategy="median"), ["age", "value"]),
        (MissingIndicator(), ["value"]),
        (OneHotEncoder(drop=[reference], sparse_output=False), ["area"]),
    )
    steps = make_pipeline(columns, StandardScaler())
    return steps.fit_transform(fitting), steps.transform(held_out)


def fit_penalized(family, X, y, weights, alpha, lam):
    if family == "poisson":
        model = PoissonRegressor(alpha=lam, solver="newton-cholesky", tol=1e-12)
    else:
        # R divides the ridge part by the response's SD.
        lasso, ridge = lam * alpha, lam * (1 - alpha) / np.sqrt(np.cov(y, aweights=weights, ddof=0))
        model = ElasticNet(lasso + ridge, l1_ratio=lasso / (lasso + ridge), tol=1e-12)
    return model.fit(X, y)


def compute_reference_comparison(training, fold_ids, family, alphas):
    loss = mean_poisson_deviance if family == "poisson" else mean_squared_error
    distribution = sm.families.Poisson() if family == "poisson" else sm.families.Gaussian()
    grid = [(alpha, lam) for alpha in alphas for lam in LAMBDAS]
    for k in range(3):
        fitting, held_out = training[fold_ids != k], training[fold_ids == k]
        reference, inner_ids = fitting["area"].mode()[0], h.make_folds(len(fitting), 3)
        totals = np.zeros(len(grid))
        for j in range(3):
            inner_fitting_rows, inner_held_out_rows = (
                fitting[inner_ids != j],
                fitting[inner_ids == j],
            )
            X, X_inner_held_out = encode_with_scikit_learn(
                inner_fitting_rows, inner_held_out_rows, reference
            )
            for i, candidate in enumerate(grid):
                fit = fit_penalized(family, X, inner_fitting_rows[family], None, *candidate)
                totals[i] += len(inner_held_out_rows) * loss(
                    inner_held_out_rows[family], fit.predict(X_inner_held_out)
                )
        best_candidate = grid[totals.argmin()]
        X, X_held_out = encode_with_scikit_learn(fitting, held_out, reference)
        actual = fit_penalized(family, X, fitting[family], None, *best_candidate).predict(
            X_held_out
        )
        baseline = sm.GLM(fitting[family], sm.add_constant(X), distribution).fit()
        baseline_predictions = baseline.predict(sm.add_constant(X_held_out))
        yield (
            *best_candidate,
            loss(held_out[family], actual),
            loss(held_out[family], baseline_predictions),
        )


@pytest.mark.parametrize(("family", "alphas"), [("gaussian", [0.3, 1]), ("poisson", [0])])
def test_compare_equals_scikit_learn_and_statsmodels_loop(family, alphas):
    data = make_policies(660).replace({"isle": "east", "moor": "east"})
    options = get_options(family) | {"exposure": None, "min_level_rows": 0, "min_level_events": 0}
    study = h.Study(data, **options, alphas=alphas, lambdas=LAMBDAS, folds=3)
    comparison = study.compare()
    expected = list(
        compute_reference_comparison(data.loc[study.train_rows], study.fold_ids, family, alphas)
    )
    actual = np.column_stack(
        [comparison.choices[["alpha", "lam"]], comparison.candidate, comparison.baseline]
    )
    np.testing.assert_allclose(actual, expected, rtol=1e-5)


@pytest.mark.parametrize("family", ["poisson", "tweedie"])
def test_exposure_is_offset_for_counts_and_weight_for_costs(family):
    data = make_policies().assign(weight=np.tile([1.0, 3.0], 200))
    options = get_options(family) | {"predictors": ["age"], "weights": "weight"}
    study = h.Study(data, **options, **SMALL_GRID)
    training = data.loc[study.train_rows]
    fitting, held_out = training[study.fold_ids != 0], training[study.fold_ids == 0]
    y, X, years = fitting[family], sm.add_constant(fitting["age"]), fitting["years"]
    if family == "poisson":
        model = sm.GLM(y, X, sm.families.Poisson(), exposure=years, var_weights=fitting["weight"])
    else:
        tweedie = sm.families.Tweedie(var_power=1.5)
        model = sm.GLM(y / years, X, tweedie, var_weights=years * fitting["weight"])
    expected = model.fit(tol=1e-12).predict(sm.add_constant(held_out["age"])) * held_out["years"]
    actual = study.compare().predictions.loc[held_out.index]
    np.testing.assert_allclose(actual["baseline"], expected, rtol=1e-5)
    np.testing.assert_allclose(actual["actual"], held_out[family])


def test_separated_baseline_names_input_column_whose_exclusion_fixes_it():
    data = make_policies()
    data["audit flag"] = 1.0 * ((data["binomial"] == 1) & (data.index % 9 == 0))
    options = get_options("binomial") | SMALL_GRID | {"predictors": None}
    options["formula"] = "~ age + area + sqrt(`audit flag`)"
    comparison = h.Study(data, **options).compare()
    assert [failure.columns for failure in comparison.failures] == [("audit flag",)] * 3
    assert (comparison.mean_difference, comparison.pooled_difference, comparison.wins) == (
        None,
        None,
        0,
    )
    assert comparison.predictions["baseline"].isna().all()
    assert "'audit flag'" in comparison.advice
    repeated_comparison = h.Study(data, **options, exclude=comparison.blocking).compare()
    assert not repeated_comparison.failures and np.isfinite(repeated_comparison.pooled_difference)


def test_baseline_with_too_many_coefficients_advises_screening():
    data = h.data.simulate(rows=40, predictors=50).frame
    assert "`screen`" in h.Study(data, "y", **SMALL_GRID).compare().advice
    assert not h.Study(data, "y", screen=5, **SMALL_GRID).compare().failures


@pytest.mark.filterwarnings("error")
def test_too_few_events_error_names_outer_fold():
    data = make_policies(60).assign(poisson=0)
    fold_ids = h.Study(data, **get_options("gaussian"), **SMALL_GRID).fold_ids
    data.loc[fold_ids.drop_duplicates().index[:2], "poisson"] = 1
    study = h.Study(data, **get_options("poisson"), **SMALL_GRID, screen=1)
    with pytest.raises(h.InputError, match="without outer fold"):
        study.compare()


def test_actual_vs_expected_sums_out_of_fold_predictions():
    data = make_policies()
    study = h.Study(data, **get_options("poisson"), **SMALL_GRID)
    rows = data.join(study.compare().predictions, how="inner")
    totals = rows.groupby("area")[["poisson", "candidate", "years"]].sum()
    table = study.actual_vs_expected("area").set_index("band")
    np.testing.assert_allclose(table["actual"], totals["poisson"] / totals["years"])
    np.testing.assert_allclose(table["ratio"], totals["poisson"] / totals["candidate"])
    calibration_table = study.actual_vs_expected(bins=4)
    assert calibration_table["expected"].is_monotonic_increasing
    np.testing.assert_allclose(calibration_table["weight"], rows["years"].sum() / 4, rtol=0.03)
    assert study.actual_vs_expected("value")["band"].iloc[-1] == "(missing)"
    assert study.assessment is None


def test_compare_in_threads_emits_no_warning_and_keeps_filters(monkeypatch):
    original_solve = NewtonSolver.solve

    def fit_slowly(*args, **kwargs):
        time.sleep(0.2)  # long enough for the folds to overlap
        return original_solve(*args, **kwargs)

    h.Study(
        make_policies(), **get_options("poisson"), **SMALL_GRID
    ).compare()  # imports add filters
    monkeypatch.setattr(NewtonSolver, "solve", fit_slowly)
    with warnings.catch_warnings(action="error"):
        original_filters = list(warnings.filters)
        h.Study(make_policies(), **get_options("poisson"), **SMALL_GRID, workers=3).compare()
        assert warnings.filters == original_filters


def run_resampling(**options):
    study = h.Study(make_policies(), **get_options("poisson"), **SMALL_GRID, **options)
    return pd.concat([study.compare().predictions, study.stability(4, retune=True).coefs])


def test_results_do_not_depend_on_workers_or_backend():
    expected = run_resampling(workers=1)
    assert run_resampling(workers=3).equals(expected)
    with joblib.parallel_config("loky", n_jobs=2):
        assert run_resampling().equals(expected)


def test_actual_vs_expected_formats_years_without_separator():
    frame = h.data.simulate(100, 1).frame.assign(built=1950 + np.arange(100) % 40)
    calibration_table = h.Study(frame, "y", alphas=[0], folds=2).actual_vs_expected("built", bins=1)
    assert calibration_table["band"].tolist() == ["1950 to 1989"]
