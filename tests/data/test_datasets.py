"""The real example data sets."""

import numpy as np
import statsmodels.api as sm

import helpers as h


def test_rand_matches_statsmodels_copy():
    frame, expected = h.data.rand().frame, sm.datasets.randhie.load_pandas().data
    assert (frame["visits"] == expected["mdvis"]).all()
    assert ((frame["health"] == "poor") == expected["hlthp"]).all()
    np.testing.assert_allclose(frame["chronic_diseases"], expected["disea"], atol=0.0051)
    assert (len(frame), frame["person"].nunique()) == (20_190, 5_912)
    assert round((frame["spending"] == 0).mean(), 2) == 0.22
    assert frame["general_health"].isna().sum() == 5_223


def test_rand_returns_independent_copies():
    frame = h.data.rand().frame
    frame.loc[0, "age"] = -1
    assert h.data.rand().frame.loc[0, "age"] > 0


def test_rand_sample_favors_ridge_for_every_seed():
    for seed in range(1, 11):
        X, y = (part.to_numpy() for part in h.data.rand_sample(seed=seed))
        Z = sm.add_constant((X - X.mean(axis=0)) / X.std(axis=0))

        def compute_leave_one_out_mse(lam, Z=Z, y=y):
            penalty = np.diag([0] + [lam * len(y)] * (Z.shape[1] - 1))
            hat = Z @ np.linalg.solve(Z.T @ Z + penalty, Z.T)
            return np.mean(((y - hat @ y) / (1 - np.diag(hat))) ** 2)

        assert compute_leave_one_out_mse(0.7) < 0.97 * min(compute_leave_one_out_mse(1e-9), y.var())


def test_scikit_learn_datasets_have_expected_sizes():
    assert h.data.diabetes().X.shape == (442, 10)
    assert h.data.breast_cancer().y.sum() == 212
