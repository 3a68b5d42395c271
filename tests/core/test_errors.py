"""`InputError` keeps its fields."""

import pickle

from helpers.core.errors import InputError
from helpers.core.messages import Parameter

FIELDS = {"parameter": "folds", "value": 1, "row": 7}


class DerivedError(InputError):
    pass


def create_sample_error():
    return DerivedError(t"{Parameter('folds')} is too small.", hint="Increase it.", **FIELDS)


def get_fields(error):
    return {name: getattr(error, name) for name in FIELDS}


def test_input_error_renders_message_and_hint():
    error = create_sample_error()
    assert str(error) == "`folds` is too small. Increase it."
    assert error.render(lambda parameter: "N") == "N is too small. Increase it."


def test_with_context_keeps_class_fields_and_parameters():
    error = create_sample_error().with_context("In fold 2:", hint="Or stop.")
    assert (type(error), get_fields(error)) == (DerivedError, FIELDS)
    assert error.render(lambda parameter: "N") == "In fold 2: N is too small. Increase it. Or stop."


def test_input_error_survives_transfer_between_processes():
    error = pickle.loads(pickle.dumps(create_sample_error()))
    assert (get_fields(error), error.hint) == (FIELDS, "Increase it.")
    assert error.render(lambda parameter: "N") == "N is too small. Increase it."
