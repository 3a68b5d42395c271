import numpy as np
import pytest

import helpers as h


@pytest.mark.parametrize("family", ["binomial", "poisson", "gamma", "tweedie"])
@pytest.mark.parametrize("seed", range(3))
def test_dummies_with_a_few_fractions_give_the_same_path_as_dense_columns(family, seed):
    rng = np.random.default_rng(seed)
    dummies = [np.eye(size)[rng.integers(0, size, 1500), 1:] for size in (4, 7)]
    for block in dummies:
        block[rng.choice(1500, 12, replace=False)] = rng.dirichlet(np.ones(block.shape[1]))
    X = np.column_stack([*dummies, rng.normal(size=1500), rng.integers(0, 2, 1500) / 2])
    mean = np.exp(X @ rng.normal(0, 0.4, X.shape[1]))
    y = rng.random(1500) < mean / (1 + mean) if family == "binomial" else rng.gamma(2, mean)
    options = {"family": family, "alpha": 0.5, "lambdas": [0.05, 0.01, 0.0001, 0]}
    shifted_path = h.fit_path(X + 3, y, **options)  # no column of X + 3 has a zero
    np.testing.assert_allclose(h.fit_path(X, y, **options).coefs, shifted_path.coefs, atol=1e-5)
