"""Random problems, and the optimality conditions written out without the solver's code."""

import numpy as np

FAMILIES = ["gaussian", "binomial", "poisson", "gamma", "tweedie"]
VARIANCE_POWERS = {"poisson": 1, "gamma": 2, "tweedie": 1.5}


def draw_response(rng, family, eta):
    mean = np.exp(eta)
    if family == "gaussian":
        return 3 * eta + rng.normal(size=len(eta))
    if family == "binomial":
        return np.r_[0, 1, rng.random(len(eta) - 2) < (mean / (1 + mean))[2:]].astype(float)
    if family == "gamma":
        return rng.gamma(2, mean / 2)
    counts = np.r_[1, rng.poisson(mean)[1:]]
    return counts.astype(float) if family == "poisson" else rng.gamma(2 * counts, 0.5)


def draw_problem(seed, family, n=120, p=8):
    """Return correlated numeric and indicator columns, and a response."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 1)) + rng.normal(size=(n, p))
    X[:, 1::3] = X[:, 1::3] > 0.7
    return X, draw_response(rng, family, X[:, :3] @ [0.4, -0.6, -0.2][:p])


def assert_optimal(path, X, y, weights=None, offset=None, factors=None, tolerance=1e-6):
    """Assert the KKT conditions at each lambda, in the notation of `fit_path`."""
    family, n = path.family.name, len(y)
    normalized_weights = np.full(n, 1 / n) if weights is None else weights / weights.sum()
    offset = np.zeros(n) if offset is None else offset
    scaled_factors = (
        np.ones(X.shape[1]) if factors is None else factors * len(factors) / factors.sum()
    )
    X_centered = (X - X[0]) - normalized_weights @ (X - X[0])
    sd = np.sqrt(normalized_weights @ X_centered**2)
    Z = X_centered / np.where(sd > 0, sd, 1)
    ridge_scale = (
        np.sqrt(np.cov(y - offset, aweights=normalized_weights, ddof=0))
        if family == "gaussian"
        else 1
    )
    assert np.isfinite(path.coefs).all()
    for k, lam in enumerate(path.lambdas):
        eta = path.intercepts[k] + X @ path.coefs[k] + offset
        if family == "gaussian":
            raw_gradient, scale = eta - y, ridge_scale
        elif family == "binomial":
            raw_gradient, scale = (1 + np.tanh(eta / 2)) / 2 - y, y.std()
        else:
            mean = np.exp(np.maximum(eta, -600))
            raw_gradient = (mean - y) * mean ** (1 - VARIANCE_POWERS[family])
            scale = (normalized_weights @ y) ** (2 - VARIANCE_POWERS[family])
        standardized_coefs = path.coefs[k] * sd
        gradient = (normalized_weights * raw_gradient) @ Z + lam * (
            1 - path.alpha
        ) * scaled_factors * standardized_coefs / ridge_scale
        l1_penalties = lam * path.alpha * scaled_factors
        violations = np.where(
            standardized_coefs != 0,
            np.abs(gradient + l1_penalties * np.sign(standardized_coefs)),
            np.abs(gradient) - l1_penalties,
        )
        assert max(violations.max(), abs(normalized_weights @ raw_gradient)) <= tolerance * scale, (
            k,
            lam,
        )
