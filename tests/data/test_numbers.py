"""Conversion of text to numbers."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.data import parse_numbers, read_numbers


def test_parse_numbers_accepts_only_plain_numbers_and_booleans():
    values = parse_numbers(["020", " -1.5e3 ", "TRUE", "false", "1,000", "1_0", "12%", "NA", ""])
    np.testing.assert_array_equal(values, [20, -1500, 1, 0, *[np.nan] * 5])


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(-(10**11), 10**11)))
def test_read_numbers_inverts_grouped_formatting(cents):
    expected = [amount / 100 for amount in cents]
    with_point = [f"{value:,.2f}" for value in expected]
    with_comma = [text.translate(str.maketrans(".,", ",.")) for text in with_point]
    assert read_numbers(with_point).values_by_decimal_mark["."].tolist() == expected
    assert read_numbers(with_comma).values_by_decimal_mark[","].tolist() == expected
