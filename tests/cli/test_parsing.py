"""Conversion of `tune`'s arguments to options of `Study`."""

import pytest

from helpers import InputError
from helpers.cli.parsing import parse_study_options


def test_parse_study_options_passes_only_given_options():
    arguments = {
        "seed": 0,
        "folds": None,
        "exclude": (),
        "no_groups": False,
        "drop_duplicates": False,
    }
    assert parse_study_options(arguments) == {"seed": 0}


def test_parse_study_options_converts_text():
    arguments = {
        "no_groups": True,
        "alphas": "0, 0.5",
        "reference": ["band=>=5"],
        "missing_codes": ["age=-999", "income=", "age=99"],
    }
    assert parse_study_options(arguments) == {
        "groups": False,
        "alphas": [0, 0.5],
        "reference": {"band": ">=5"},
        "missing_codes": {"age": [-999, 99], "income": []},
    }


@pytest.mark.parametrize("text", ["age", "-999", "age=unknown", "age=-9,-8"])
def test_parse_study_options_rejects_invalid_missing_code(text):
    with pytest.raises(InputError) as raised:
        parse_study_options({"missing_codes": [text]})
    assert (raised.value.parameter, raised.value.value) == ("missing_codes", text)
