"""The cutoff explorer, against a hand calculation."""

import pytest

import helpers as h

Y, PROBABILITY = [1, 0, 1, 1, 0, 0], [0.9, 0.6, 0.45, 0.3, 0.25, 0.1]


@pytest.mark.parametrize(
    ("charged", "break_even", "counts", "profit"),
    [("every action", 0.4, [2, 1, 1, 2], 80), ("false positives only", 0.29, [3, 1, 0, 2], 260)],
)
def test_break_even_button_shows_matrix_point_and_profit(charged, break_even, counts, profit):
    explorer = h.explorers.cutoff(Y, PROBABILITY, cost=40, benefit=100)
    explorer.set(charged=charged).press("Break-even")
    matrix_ax, roc_ax, profit_ax = explorer.figure.axes
    assert explorer.state["cutoff"] == break_even
    assert [int(text.get_text()) for text in matrix_ax.texts[1::2]] == counts
    assert roc_ax.lines[-1].get_xydata()[0] == pytest.approx([1 / 3, counts[0] / 3])
    assert profit_ax.lines[-1].get_xydata()[0] == pytest.approx([break_even, profit])


def test_sentence_reports_undefined_precision():
    assert "no precision" in h.explorers.cutoff(Y, PROBABILITY).set(cutoff=1).sentence


@pytest.mark.parametrize(
    ("arguments", "parameter"), [({"y": Y}, "probability"), ({"cost": 1000}, "cost")]
)
def test_cutoff_rejects_invalid_input(arguments, parameter):
    with pytest.raises(h.InputError) as error:
        h.explorers.cutoff(**arguments)
    assert error.value.parameter == parameter
