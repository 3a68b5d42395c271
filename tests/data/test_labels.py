"""The rule for level labels."""

import numpy as np
import pandas as pd
import pytest

from helpers import InputError
from helpers.data import (
    MISSING_LABEL,
    check_date_labels,
    compute_label_key,
    format_label,
    match_labels,
)

MONTHS = ["2021.1", "2021.2", "2021.10", "2022.1"]


def test_format_label_is_independent_of_storage_type():
    values = [3, 3.0, np.float32(3), 2.5, " a ", "", pd.Timestamp("2024-01-02")]
    assert [*map(format_label, values)] == ["3", "3", "3", "2.5", "a", MISSING_LABEL, "2024-01-02"]


def test_compute_label_key_orders_numbers_then_text_then_missing():
    expected = ["FALSE", "9", "020", "a", "B", "nan", MISSING_LABEL]
    assert sorted(expected[3:] + expected[:3], key=compute_label_key) == expected


@pytest.mark.parametrize(
    ("label", "known_labels", "expected"),
    [
        ("20", ["020", "20"], "20"),
        ("20", ["020", "120"], "020"),
        ("20.0", ["020", "20"], "20.0"),
        ("True", ["TRUE", "FALSE"], "TRUE"),
        ("new  york", ["New York"], "New York"),
        ("mALE", ["Male", "MALE"], "mALE"),
        ("1000", ["500", "1,000"], "1,000"),
        ("1,000", ["1", "1000"], "1000"),
        ("1.5", ["1,5", "2,5"], "1,5"),
        ("0.12", ["12%"], "12%"),
        ("1/2/2024", ["01/02/2024"], "01/02/2024"),
        ("'+5 or more", ["+5 or more"], "+5 or more"),
        ("+5 or more", ["'+5 or more"], "'+5 or more"),
        ("2021-10-01", MONTHS, "2021.10"),
        ("10.2021", ["2021-01-01", "2021-10-01"], "2021-10-01"),
        ("2022.10", MONTHS, "2022.10"),
        ("NA", ["NA", MISSING_LABEL], "NA"),
        ("NA", ["1", MISSING_LABEL], MISSING_LABEL),
        ("#N/A", ["1"], MISSING_LABEL),
        (MISSING_LABEL, ["1", "NA"], "NA"),
        ("None", ["1", MISSING_LABEL], "None"),
        (MISSING_LABEL, ["None"], MISSING_LABEL),
    ],
)
def test_match_labels_returns_training_spelling(label, known_labels, expected):
    assert match_labels([label], known_labels) == [expected]


def test_match_labels_keeps_order_of_many_labels():
    numbers = np.random.default_rng(0).integers(0, 5000, 10_000)
    known_labels = [f"{number:05}" for number in range(5000)]
    assert match_labels(map(str, numbers), known_labels) == [known_labels[j] for j in numbers]


@pytest.mark.parametrize("label", ["45292", "1/1/2024", "2024.1"])
def test_check_date_labels_rejects_other_format(label):
    with pytest.raises(InputError) as raised:
        check_date_labels("day", ["2025-06-30", label], ["2024-01-01", MISSING_LABEL])
    assert (raised.value.parameter, raised.value.value) == ("day", label)
