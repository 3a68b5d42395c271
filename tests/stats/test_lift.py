import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

import helpers as h


def test_compute_gini_matches_hand_calculation():
    # By rate the order is 1, 2, 3. The curve passes (0.5, 0.1) and (0.75, 0.4): its area is 0.2625.
    curve = h.compute_lorenz_curve([3, 1, 6], [2, 2, 3], exposure=[1, 2, 1])
    assert_allclose(curve.exposure_share, [0, 0.5, 0.75, 1])
    assert_allclose(curve.outcome_share, [0, 0.1, 0.4, 1])
    assert h.compute_gini([3, 1, 6], [2, 2, 3], exposure=[1, 2, 1]) == pytest.approx(0.475)


@pytest.mark.parametrize("seed", range(5))
def test_compute_gini_of_binary_outcome_follows_auc(seed):
    rng = np.random.RandomState(seed)
    pred, weights = rng.randint(1, 9, 200) / 10, rng.randint(0, 4, 200)
    y = rng.binomial(1, pred)
    auc = roc_auc_score(y, pred, sample_weight=weights)
    expected = (2 * auc - 1) * np.average(1 - y, weights=weights)
    assert h.compute_gini(y, pred, weights=weights) == pytest.approx(expected)


def test_flat_rate_has_no_gini_or_lift_whatever_the_rounding():
    rng = np.random.RandomState(0)
    exposure = rng.uniform(0.01, 1, 500)
    y = rng.poisson(exposure)
    assert h.compute_gini(y, 0.07 * exposure, exposure) == pytest.approx(0, abs=1e-12)
    assert len(h.compute_lift(y, 0.07 * exposure, exposure).table) == 1


def test_compute_lift_bands_by_exposure():
    lift = h.compute_lift([1, 0, 3, 4], [0.1, 0.2, 0.9, 0.5], [1, 1, 1.5, 0.5], bins=2)
    assert_allclose(lift.table, [[2, 0.5, 0.15, 0.25], [2, 3.5, 0.7, 1.75]])
    assert lift.ratio == pytest.approx(7)


def test_compute_double_lift_scales_both_to_actual_total():
    result = h.compute_double_lift([1, 1, 3, 3], [2, 2, 6, 6], [5, 5, 5, 5], bins=2)
    assert_allclose(result.table[["actual", "model", "plan"]], [[1, 1, 2], [3, 3, 2]])
    assert (result.model_error, result.plan_error) == pytest.approx((0, 0.5))


@pytest.mark.parametrize(
    ("arguments", "parameter"),
    [
        ({"y": [0, 0]}, "y"),
        ({"y": [-1, 2]}, "y"),
        ({"exposure": [0, 1]}, "exposure"),
        ({"plan_pred": [0, 1]}, "plan_pred"),
        ({"pred": [1, np.nan]}, "pred"),
        ({"pred": [1, 2, 3]}, "y"),
        ({"bins": 0}, "bins"),
    ],
)
def test_compute_double_lift_rejects_invalid_input(arguments, parameter):
    with pytest.raises(h.InputError) as error:
        h.compute_double_lift(**{"y": [1, 2], "pred": [1, 2], "plan_pred": [1, 1]} | arguments)
    assert error.value.parameter == parameter
