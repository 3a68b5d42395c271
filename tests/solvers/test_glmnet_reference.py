"""Agreement with glmnet at a tight tolerance. reference.R writes the expected values."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import helpers as h

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text(encoding="utf-8"))


def get_fit_arguments(case):
    data, options = REFERENCE["designs"][case["design"]], case["uses"]
    return {
        "X": np.array(data["x"]),
        "y": data["y"][case["family"]],
        "family": case["family"],
        "weights": data["weights"] if "weights" in options else None,
        "offset": data["offset"] if "offset" in options else None,
        "penalty_factor": data["factors"] if "factors" in options else None,
    }


def format_case_id(case):
    return "-".join([case["design"], case["family"], str(case["alpha"]), *case["uses"]])


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=format_case_id)
def test_default_lambdas_match_glmnet(case):
    path = h.fit_path(**get_fit_arguments(case), alpha=case["alpha"])
    assert len(path.lambdas) == case["count"]
    # With an unpenalized column, R's own first lambda comes from a loosely converged fit.
    rtol = 1e-4 if "factors" in case["uses"] else 1e-7
    assert_allclose(path.lambdas[[0, -1]], [case["first"], case["last"]], rtol=rtol)


@pytest.mark.parametrize("case", REFERENCE["cases"], ids=format_case_id)
def test_coefficients_and_cv_curve_match_glmnet(case):
    lambdas = np.geomspace(case["first"], case["last"], case["count"])
    folds = REFERENCE["designs"][case["design"]]["foldid"]
    grid = h.cv_grid(
        **get_fit_arguments(case), alphas=[case["alpha"]], folds=folds, lambdas=lambdas
    )
    path, indices, coefs = grid.paths[case["alpha"]], case["shown"], np.array(case["coefs"])

    expected = coefs[:, 1:] * path.scales
    errors = np.abs(path.standardized[indices] - expected).max(axis=1)
    assert (errors <= 1e-4 * np.abs(expected).max(axis=1)).all()
    assert_allclose(path.intercepts[indices], coefs[:, 0], rtol=1e-4, atol=2e-4)
    assert_allclose(path.deviance_explained[indices], case["explained"], atol=1e-5)
    assert_allclose(grid.table["mean"], case["mean"], rtol=1e-5)
    assert_allclose(grid.table["se"][indices], case["se"], rtol=2e-4)
    assert grid.lambda_min() == pytest.approx(case["lambda_min"])
    assert grid.lambda_1se() == pytest.approx(case["lambda_1se"])


@pytest.mark.parametrize("case", REFERENCE["metrics"], ids=lambda c: f"{c['family']}-{c['metric']}")
def test_other_metrics_match_glmnet(case):
    data = REFERENCE["designs"]["tall"]
    grid = h.cv_grid(
        data["x"],
        data["y"][case["family"]],
        alphas=[0.5],
        folds=data["foldid"],
        metric=case["metric"],
        family=case["family"],
        lambdas=case["lambdas"],
        weights=data["weights"],
    )
    glmnet_factor = 2 if (case["family"], case["metric"]) == ("binomial", "mse") else 1
    assert_allclose(glmnet_factor * grid.table["mean"], case["mean"], rtol=1e-5)
    assert_allclose(glmnet_factor * grid.table["se"], case["se"], rtol=2e-4)
    assert (grid.lambda_min(), grid.lambda_1se()) == (case["lambda_min"], case["lambda_1se"])


def test_standard_error_over_rows_matches_glmnet():
    data = REFERENCE["designs"]["tall"]
    X, y, weights = data["x"][:20], data["y"]["gaussian"][:20], data["weights"][:20]
    grid = h.cv_grid(X, y, [1], list(range(10)) * 2, lambdas=[1, 0.3, 0.1], weights=weights)
    assert_allclose(grid.table["mean"], REFERENCE["by_record"]["mean"], rtol=1e-5)
    assert_allclose(grid.table["se"], REFERENCE["by_record"]["se"], rtol=1e-5)
    assert grid.fold_losses.shape == (3, 10)
