import numpy as np
import pandas as pd
import pytest

import helpers as h


@pytest.mark.parametrize(
    ("resamples", "a_count", "b_count", "joint_count"), [(10, 6, 5, 3), (20, 8, 10, 4)]
)
def test_selection_stability_hand_calculation(resamples, a_count, b_count, joint_count):
    coefs = pd.DataFrame(0.0, range(resamples), ["(Intercept)", "a", "b"])
    (
        coefs.iloc[:a_count, 1],
        coefs.iloc[a_count - joint_count : a_count - joint_count + b_count, 2],
    ) = 2.0, -1e-9
    result = h.selection_stability(coefs)
    assert result.frequency.to_dict() == {"a": a_count / resamples, "b": b_count / resamples}
    assert result.together("a", "b") == result.joint.loc["a", "b"] == joint_count / resamples
    assert result.together_if_independent("a", "b") == pytest.approx(joint_count / resamples)
    assert result.spread["a"] == pytest.approx(np.std(coefs["a"].to_numpy(), ddof=1))
    assert result.working.sums.tolist() == [a_count, b_count]


def test_selection_stability_input_formats():
    rows = [pd.Series({"age": 1.0, "miles": 0}), pd.Series({"miles": 2.0, "age": 1})]
    assert h.selection_stability(rows).frequency.to_dict() == {"age": 1, "miles": 0.5}
    assert h.selection_stability([[True, False], [True, True]]).together("x1", "x2") == 0.5
    assert "ridge" in repr(h.selection_stability([[1, 2], [3, 4]]))
    with pytest.raises(ValueError, match="Did you mean 'miles'"):
        h.selection_stability(rows).together("age", "mile")
    with pytest.raises(ValueError, match="missing"):
        h.selection_stability([{"age": 1}, {"miles": 1}])
    with pytest.raises(ValueError, match="two resamples"):
        h.selection_stability([[1, 0]])
