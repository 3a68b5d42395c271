import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import SMALL_GRID, make_policies


def test_correlated_predictors_have_unstable_selection_and_stable_predictions():
    rng = np.random.RandomState(0)
    shared_factor = rng.normal(size=500)
    correlated_columns = {name: shared_factor + 0.03 * rng.normal(size=500) for name in "ab"}
    data = pd.DataFrame(correlated_columns | {"y": shared_factor + rng.normal(size=500)})
    result = h.Study(data, "y", alphas=[1], lambdas=[0.1]).stability(60)
    assert result.frequency.max() < 1 and result.frequency.sum() - result.together("a", "b") == 1
    assert result.spread.min() > 3 * result.prediction_sd
    assert result.prediction_sd < 0.15 * result.between_rows_sd


def test_half_sample_spread_matches_standard_error_with_groups():
    data = make_policies(1000)[["gaussian", "age"]].assign(person=np.arange(1000))
    standard_error = 1 / (data["age"].std() * np.sqrt(800))
    options = {"alphas": [0], "lambdas": [1e-6], "groups": "person"}
    copies = pd.concat([data] * 4, ignore_index=True)
    spread = h.Study(copies, "gaussian", **options).stability().spread["age"]
    assert spread == pytest.approx(standard_error, rel=0.25)


def test_screening_and_tuning_repeat_in_each_resample():
    study = h.Study(h.data.simulate(predictors=30, signal=0.3).frame, "y", screen=4, **SMALL_GRID)
    fixed_penalty_stability = study.stability(10)
    assert (
        fixed_penalty_stability.selected.sum(axis=1).max()
        <= 4
        < (fixed_penalty_stability.frequency > 0).sum()
    )
    assert set(fixed_penalty_stability.choices["lam"]) == {study.choice.lam}
    assert study.stability(4, retune=True).choices["lam"].nunique() == 4
