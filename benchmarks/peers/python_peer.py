"""Cross-validate the grid in a directory written by benchmarks/solver.py, with one library.

Runs in that library's own environment, so it cannot import `helpers`. That may be an older
Python without lazy imports, so each library is imported in the function that uses it. Each
keeps its default tolerance, and gets standardized columns and a penalty that matches R's objective.
"""

import json
import sys
import time
import warnings
from pathlib import Path

import numpy as np
from scipy import sparse


def fit_adelie(X, y, offset, family, lambdas, l1_ratio):
    import adelie as ad

    state = ad.grpnet(
        ad.matrix.sparse(X) if sparse.issparse(X) else np.asfortranarray(X),
        getattr(ad.glm, family)(y),
        alpha=l1_ratio,
        offsets=offset,
        lmda_path=lambdas,
        early_exit=False,
        progress_bar=False,
    )
    return state.intercepts, state.betas.toarray()


def fit_glum(X, y, offset, family, lambdas, l1_ratio):
    from glum import GeneralizedLinearRegressor

    model = GeneralizedLinearRegressor(
        family=family, alpha=list(lambdas), l1_ratio=l1_ratio, alpha_search=True
    ).fit(X, y, offset=offset if offset.any() else None)
    return model.intercept_path_, model.coef_path_


def fit_sklearn(X, y, offset, family, lambdas, l1_ratio):
    from sklearn.linear_model import LogisticRegression, enet_path

    if family == "gaussian":
        is_tall = X.shape[0] > X.shape[1]
        coefs = enet_path(X, y - y.mean(), l1_ratio=l1_ratio, alphas=lambdas, precompute=is_tall)[1]
        return np.full(len(lambdas), y.mean()), coefs.T
    solver = "saga" if l1_ratio else "newton-cholesky"
    model = LogisticRegression(l1_ratio=l1_ratio, solver=solver, warm_start=True)
    fits = []
    for lam in lambdas:
        model.set_params(alpha=lam * len(y)).fit(X, y)
        fits.append(np.append(model.intercept_, model.coef_))
    return np.array(fits)[:, 0], np.array(fits)[:, 1:]


def compute_deviances(family, y, eta):
    if family == "gaussian":
        return (y - eta) ** 2
    if family == "binomial":
        eta = np.clip(eta, -np.log(99_999), np.log(99_999))
        return 2 * (np.log1p(np.exp(eta)) - y * eta)
    if family == "poisson":
        return 2 * (y * (np.log(np.maximum(y, 1e-300)) - eta) - y + np.exp(eta))
    return 2 * (eta - np.log(y) + y * np.exp(-eta) - 1)


def standardize_columns(X_fitting, X_held_out):
    """Scale by the fitting rows. A sparse matrix stays uncentered, which moves the intercept."""
    if sparse.issparse(X_fitting):
        scales = np.sqrt(X_fitting.power(2).mean(axis=0) - X_fitting.mean(axis=0) ** 2)
        is_varying = scales > 1e-12
        return [
            sparse.csc_matrix(Z[:, is_varying] * (1 / scales[is_varying]))
            for Z in (X_fitting, X_held_out)
        ]
    centers, scales = X_fitting.mean(axis=0), X_fitting.std(axis=0)
    is_varying = scales > 1e-12
    return [(Z - centers)[:, is_varying] / scales[is_varying] for Z in (X_fitting, X_held_out)]


def read_matrix(directory, job):
    values, shape = np.fromfile(directory / "X"), (job["rows"], job["columns"])
    if job["nonzeros"] is None:
        return values.reshape(shape)
    indices = [np.fromfile(directory / name).astype(np.int32) for name in ("X_rows", "X_columns")]
    return sparse.csr_array((values, indices), shape=shape)


def cross_validate(fit, job, X, y, offset, folds):
    totals = [np.zeros(len(lambdas)) for lambdas in job["lambdas"]]
    for fold in range(-1, int(folds.max()) + 1):  # -1 holds nothing out: the fit on all rows
        is_held_out = folds == fold
        X_fitting, X_held_out = standardize_columns(X[~is_held_out], X[is_held_out])
        c = y[~is_held_out].std() if job["family"] == "gaussian" else 1.0
        for total, alpha, lambdas in zip(totals, job["alphas"], job["lambdas"], strict=True):
            penalty_scale = alpha + (1 - alpha) / c
            penalty = np.array(lambdas) * penalty_scale, alpha / penalty_scale
            intercepts, coefs = fit(
                X_fitting, y[~is_held_out], offset[~is_held_out], job["family"], *penalty
            )
            eta = coefs @ X_held_out.T + intercepts[:, None] + offset[is_held_out]
            total[: len(eta)] += compute_deviances(job["family"], y[is_held_out], eta).sum(axis=1)
            total[len(eta) :] = np.nan
    return [(total / len(y)).tolist() for total in totals]


def main(library, directory):
    warnings.simplefilter("ignore")
    job = json.loads((directory / "job.json").read_text(encoding="utf-8"))
    X = read_matrix(directory, job)
    y, offset, folds = (np.fromfile(directory / name) for name in ("y", "offset", "folds"))
    fit = {"adelie": fit_adelie, "glum": fit_glum, "scikit-learn": fit_sklearn}[library]
    # Importing the library is not part of its time.
    fit(np.eye(4, 2), np.array([0.0, 1, 1, 0]), np.zeros(4), "binomial", np.array([0.2, 0.1]), 1.0)
    print("ready", flush=True)
    seconds = []
    while sum(seconds) < 2:
        start = time.perf_counter()
        means = cross_validate(fit, job, X, y, offset, folds)
        seconds.append(time.perf_counter() - start)
    result = json.dumps({"seconds": min(seconds), "means": means})
    (directory / "result.json").write_text(result, encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
