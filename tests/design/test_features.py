import numpy as np
import pandas as pd
import pytest

import helpers as h

MONTHS = {
    "iso": ["2024-01-01", "2024-02-01", "2024-03-01"],
    "serial": [45292, 45323, 45352],
    "slashes": ["01/01/2024", "02/01/2024", "03/01/2024"],
    "named": ["Jan-24", "Feb-24", "Mar-24"],
    "period": ["2024-01", "2024-02", "2024-03"],
}


def make_table(levels):
    frame = h.data.simulate(90, 1).frame
    return frame.assign(month=list(levels) * 30, y=frame["y"] + [0, 5, 9] * 30)


def fit_model(levels):
    return h.Study(make_table(levels), "y", factors=["month"], alphas=[0], folds=2).model


@pytest.mark.parametrize("training_format", MONTHS)
def test_predict_rejects_date_levels_in_another_format(training_format):
    model = fit_model(MONTHS[training_format])
    for other_format in MONTHS.keys() - {training_format}:
        with pytest.raises(h.InputError) as raised:
            model.predict(make_table(MONTHS[other_format]))
        assert raised.value.parameter == "month"
        assert raised.value.value in map(str, MONTHS[other_format])


def test_predict_matches_dates_as_text_as_timestamps_and_without_padding():
    expected = fit_model(MONTHS["iso"]).predict(make_table(MONTHS["iso"]))
    timestamps, unpadded_dates = pd.to_datetime(MONTHS["iso"]), ["1/1/2024", "2/1/2024", "3/1/2024"]
    pairs = (
        (timestamps, MONTHS["iso"]),
        (MONTHS["iso"], timestamps),
        (MONTHS["slashes"], unpadded_dates),
    )
    for training_levels, new_levels in pairs:
        actual = fit_model(training_levels).predict(make_table(new_levels))
        np.testing.assert_allclose(actual, expected)


@pytest.mark.parametrize(
    ("training_levels", "new_levels"),
    [
        (MONTHS["named"], ["Sept-24", "Oct-24", "Jan-24"]),
        ([10115, 20095, 50667], [10115, 4109, "x"]),
    ],
)
def test_later_month_or_other_postcode_is_a_new_level(training_levels, new_levels):
    assert fit_model(training_levels).new_levels(make_table(new_levels)) == {"month": 60}


def test_predict_matches_levels_after_a_change_of_dtype():
    data = h.data.simulate(400, 1).frame.assign(
        code=np.tile(["020", "060"], 200), flag=np.tile([True, True, False, False], 100)
    )
    model = h.Study(data, "y", alphas=[0], lambdas=[0.01]).model
    converted_data = data.astype({"code": float, "x1": str, "flag": str})
    np.testing.assert_allclose(model.predict(converted_data), model.predict(data))
    assert model.new_levels(converted_data) == {}


def test_predict_rejects_numbers_that_merge_two_levels():
    model = fit_model(["1.1", "1.10", "2"])
    with pytest.raises(h.InputError) as raised:
        model.predict(make_table([1.1, 1.1, 2.0]))
    assert (raised.value.parameter, raised.value.value) == ("month", 1.1)
    assert model.new_levels(make_table([2, 2, 2])) == {}
