import numpy as np
import pytest

import helpers as h
from tests.workflow.tables import get_findings, make_counts

EXPOSURE_NAMES = [
    "Exposure",
    "years",
    "duration",
    "earned_car_years",
    "PolicyYears",
    "EMP_HRS_TOTAL",
]


def get_serious_findings(data, **options):
    return get_findings(h.Study(data, "poisson", "poisson", **options), serious_only=True)


@pytest.mark.parametrize("name", [*EXPOSURE_NAMES, "POLICYYEARS", "time_at_risk", "term", "earned"])
@pytest.mark.parametrize("role", ["offset", "weights"])
def test_exposure_as_weights_or_unlogged_offset_is_refused(name, role):
    with pytest.raises(h.InputError) as raised:
        get_serious_findings(make_counts().rename(columns={"years": name}), **{role: name})
    assert (raised.value.parameter, raised.value.value) == (role, name)
    assert "`exposure`" in raised.value.hint


@pytest.mark.parametrize("name", EXPOSURE_NAMES)
def test_exposure_as_predictor_is_a_serious_finding(name):
    assert get_serious_findings(make_counts().rename(columns={"years": name})) == {
        ("exposure", name)
    }


def test_rate_with_its_exposure_is_a_serious_finding():
    rates = make_counts(poisson=lambda rows: rows["poisson"] / rows["years"])
    assert get_serious_findings(rates, exposure="years") == {("exposure", "poisson")}


def test_valid_uses_of_exposure_are_accepted():
    rates = make_counts(poisson=lambda rows: rows["poisson"] / rows["years"])
    assert not get_serious_findings(rates, weights="years")
    assert not get_serious_findings(
        make_counts(years=lambda rows: np.log(rows["years"])), offset="years"
    )
    logged_exposure_data = make_counts(log_days=lambda rows: np.log(365 * rows["years"]))
    assert not get_serious_findings(logged_exposure_data, offset="log_days")
    assert not get_serious_findings(make_counts().rename(columns={"years": "years_licensed"}))
