import dataclasses
import inspect

import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import get_options, make_counts, make_policies


def test_study_signature_lists_every_option():
    options = {field.name for field in dataclasses.fields(h.workflow.Specification)}
    assert set(inspect.signature(h.Study).parameters) == options | {"data", "workers", "progress"}


@pytest.mark.parametrize(
    ("change", "parameter", "cause"),
    [
        ({"response": "poison"}, "response", "Did you mean 'poisson'"),
        ({"exclude": ["aeg"]}, "exclude", "Did you mean 'age'"),
        ({"predictors": ["age", "poisson"]}, "predictors", "can't also be a predictor"),
        ({"formula": "~ age"}, "predictors", "not both"),
        ({"family": "gamma"}, "exposure", "Use `weights`.*`offset`"),
        ({"weights": "years"}, "exposure", "count it twice"),
        ({"weights": np.ones(400)}, "weights", "by name"),
        ({"rule": "one_se"}, "prefer", "needs `prefer`"),
        ({"prefer": "ridge"}, "prefer", "rule='one_se'"),
        ({"metric": "auc"}, "metric", "yes-or-no"),
        ({"alphas": [0, 2]}, "alphas", "between 0 and 1"),
        ({"folds": 1}, "folds", "at least 2"),
        ({"workers": 0}, "workers", "at least 1"),
        ({"event": 1}, "event", "binomial"),
        ({"reference": {"area": "nort"}}, "reference", "Did you mean 'north'"),
        ({"reference": {"age": 30}}, "reference", "not a factor"),
        ({"missing_codes": -999}, "missing_codes", "map columns"),
        ({"missing_codes": {"aeg": -999}}, "missing_codes", "Did you mean 'age'"),
        ({"response": "gaussian"}, "gaussian", "not be negative.*row 1"),
        ({"response": "area", "predictors": "age"}, "area", "must hold numbers, but row 1000"),
        ({"response": "area", "family": "binomial", "exposure": None}, "response", "two different"),
        ({"exclude": ["age", "value", "area"]}, "predictors", "No predictor is left"),
    ],
)
def test_study_rejects_invalid_option(change, parameter, cause):
    with pytest.raises(h.InputError, match=cause) as raised:
        h.Study(make_policies(), **get_options("poisson") | change)
    assert raised.value.parameter == parameter


@pytest.mark.parametrize(
    ("corrupt_table", "parameter"),
    [
        (lambda data: data.assign(years=data["years"].mask(data.index == 1003, -1)), "years"),
        (lambda data: data.assign(years=data["years"].mask(data.index == 1003)), "years"),
        (lambda data: data.assign(age=np.inf), "age"),
        (lambda data: data.assign(poisson=0), "response"),
        (lambda data: pd.concat([data, data]), "data"),
        (lambda data: pd.concat([data, data["age"]], axis=1), "data"),
        (lambda data: data.iloc[:0], "response"),
        (lambda data: data.to_numpy(), "data"),
    ],
)
def test_study_rejects_invalid_table(corrupt_table, parameter):
    with pytest.raises(h.InputError) as raised:
        h.Study(corrupt_table(make_policies()), **get_options("poisson"))
    assert raised.value.parameter == parameter


def test_text_labels_under_default_family_point_to_family():
    with pytest.raises(h.InputError, match="binomial") as raised:
        h.Study(make_counts(poisson=["good", "bad"] * 200), "poisson")
    assert raised.value.parameter == "family"
