import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import helpers as h
from tests.lessons.stored_notebooks import read_output_text

NOTEBOOK_NAME = "09_weights_and_offsets"
INTERACTION_TERM = "driver[young]:vehicle[sports]"


@pytest.mark.parametrize(
    "expected_text",
    [
        "Urban coefficient 1.0986; half a year: 1.5000",
        "urban is 1.0986 with the offset, 1.0986 with weights",
        "× 4 policies = 4.0051",
        "× 8 years = 4.0051",
        "weights: 2.8000",
        "offset: 3.3333",
        "adult, sedan: 3.004",
        "young, sedan: 2.014",
        "alone: 1.649",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_penalized_poisson_fits_match_hand_calculation():
    """The lasso moves (total weight × λ × SD) claims from the urban total to the rural one."""
    shrinkage_amounts = np.array([4 * 0.1 * 0.5, 8 * 0.1 * np.sqrt(5 / 8 * 3 / 8)])
    offset_form_coef, weight_form_coef = np.log(
        (15 - shrinkage_amounts) / 5 / ((3 + shrinkage_amounts) / 3)
    )
    assert (
        f"{offset_form_coef:.4f} with the offset, {weight_form_coef:.4f} with weights"
        in read_output_text(NOTEBOOK_NAME)
    )


@pytest.mark.parametrize("power", [1.2, 1.5, 1.8])
def test_tweedie_offset_equals_weight_of_exposure_to_two_minus_power(power):
    motor = h.data.motor(2000, response="cost")
    X, years = motor.X[["driver[young]", "vehicle_age"]], motor.frame["exposure"]
    family = sm.families.Tweedie(var_power=power)
    rate_model = sm.GLM(
        motor.y / years, sm.add_constant(X), family, var_weights=years ** (2 - power)
    )
    path = h.fit_path(X, motor.y, "tweedie", lambdas=[0], offset=motor.offset, power=power)
    assert path.coef(0).to_numpy() == pytest.approx(rate_model.fit().params.to_numpy(), abs=1e-3)


def evaluate_claims(seed):
    motor = h.data.motor(seed=seed)
    grid = h.cv_grid(motor.X, motor.y, [1], 5, family="poisson", offset=motor.offset, seed=seed)
    path = grid.paths[1]
    lambda_1se_coefs, coefs = (
        path.coef(grid.lambda_1se()),
        pd.DataFrame(path.coefs, columns=path.names),
    )
    nonzero_region_counts = (coefs.filter(like="region") != 0).sum(axis=1)
    return {
        "lambda.1se clears the noise": not lambda_1se_coefs[motor.truth == 0].any(),
        "and real effects": not lambda_1se_coefs[motor.truth != 0].all(),
        "it keeps the interaction alone": lambda_1se_coefs[INTERACTION_TERM]
        != 0
        == lambda_1se_coefs["vehicle[sports]"],
        "the interaction rises": coefs[INTERACTION_TERM].max()
        > coefs[INTERACTION_TERM].iloc[-1] + 0.01,
        "regions leave one at a time": nonzero_region_counts.nunique() >= 4,
    }


def test_lasso_claims_hold_for_most_portfolios():
    claim_results = pd.DataFrame([evaluate_claims(seed) for seed in range(1, 21)])
    assert claim_results.iloc[0].all(), "seed 1 is the lesson's own portfolio"
    assert claim_results.mean().min() >= 0.8, claim_results.mean()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_reference_level_matters_only_under_penalty(seed):
    motor = h.data.motor(seed=seed)
    regions = pd.get_dummies(motor.frame["region"], dtype=float)

    def predict_frequencies(reference, lam):
        X = regions.drop(columns=reference)
        path = h.fit_path(X, motor.y, "poisson", lambdas=[lam], offset=motor.offset)
        return path.predict(X, lam=lam, offset=np.zeros(len(X)))

    assert np.allclose(predict_frequencies("suburb", 0), predict_frequencies("city", 0), rtol=1e-3)
    assert not np.allclose(
        predict_frequencies("suburb", 0.005), predict_frequencies("city", 0.005), rtol=0.05
    )


def test_unweighted_rates_have_higher_error_for_other_seeds():
    ratios = []
    for seed in range(101, 121):
        motor = h.data.motor(seed=seed)
        years = motor.frame["exposure"]
        fits = [
            h.fit_path(motor.X, motor.y / years, "poisson", lambdas=[0], weights=weights)
            for weights in (years, None)
        ]
        weighted_rmse, unweighted_rmse = (
            h.rmse(motor.mean / years, fit.predict(motor.X, lam=0)) for fit in fits
        )
        ratios.append(unweighted_rmse / weighted_rmse)
    assert np.mean(np.array(ratios) > 1) >= 0.75 and max(ratios) > 2


@pytest.mark.parametrize("role", ["weights", "offset"])
@pytest.mark.parametrize("name", ["years", "duration"])
def test_study_refuses_exposure_in_other_role(role, name):
    table = h.data.motor(1000).frame.rename(columns={"exposure": name})
    with pytest.raises(h.InputError) as error:
        h.Study(table, "claims", "poisson", exclude=["cost"], **{role: name})
    assert error.value.parameter == role


def test_study_omits_zero_exposure_and_predicts_zero():
    table = h.data.motor(1000).frame
    table.loc[:9, "exposure"] = 0
    study = h.Study(table, "claims", "poisson", exposure="exposure", exclude=["cost"], alphas=[1])
    assert study.train_rows.min() >= 10
    assert study.model.predict(table[:10]).tolist() == [0] * 10
