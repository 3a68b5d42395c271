import numpy as np
import pandas as pd
import pytest

import helpers as h
from tests.workflow.tables import get_findings


def make_table(codes, share=0.1):
    rng = np.random.default_rng(0)
    age = rng.uniform(18, 80, 1500).round()
    coded_age = np.where(rng.random(1500) < share, rng.choice(codes, 1500), age)
    return pd.DataFrame({"age": coded_age, "y": 0.1 * age + rng.normal(size=1500)})


@pytest.mark.parametrize("codes", [[-999], [999], [-1], [-99], [9998, 9999], [-9, 999], [999.9]])
def test_undeclared_code_is_audited_and_refused_until_declared(codes):
    data = make_table(codes)
    study = h.Study(data, "y")
    assert get_findings(study, serious_only=True) == {("missing_code", "age")}
    for fit in (study.tune, study.compare, study.stability, study.design, study.assess):
        with pytest.raises(h.InputError) as raised:
            fit()
        assert (raised.value.parameter, raised.value.value) == ("missing_codes", {"age": (*codes,)})
    declared_codes_study = h.Study(data, "y", missing_codes={"age": codes}, alphas=[1])
    assert declared_codes_study.model.coef["age"] == pytest.approx(0.1, abs=0.01)


def test_saved_model_applies_declared_codes(tmp_path):
    h.Study(make_table([-999]), "y", missing_codes={"age": -999}).model.save(tmp_path / "m.json")
    rows = pd.DataFrame({"age": [-999, np.nan]})
    for frame in (rows, rows.astype("Int64"), rows.astype(str)):
        assert h.load_model(tmp_path / "m.json").predict(frame).nunique() == 1


def test_empty_declaration_keeps_the_values():
    study = h.Study(make_table([-999]), "y", missing_codes={"age": []})
    assert study.design().X["age"].min() == -999


def test_code_in_the_response_is_refused_then_left_out():
    data = make_table([50])
    data.loc[:49, "y"] = -999
    with pytest.raises(h.InputError):
        h.Study(data, "y").tune()
    assert h.Study(data, "y", missing_codes={"y": -999}).audit.without_response == 50


@pytest.mark.parametrize(
    "values",
    [
        range(18, 100),
        range(-1, 12),
        range(-9, 10),
        [0, 1, 2, 9],
        range(0, 1000, 9),
        [100, 750, 999],
    ],
)
def test_ordinary_extremes_are_not_codes(values):
    data = make_table([50]).assign(age=np.resize(values, 1500))
    assert not get_findings(h.Study(data, "y"), serious_only=True)


@pytest.mark.parametrize(("largest_other", "is_suspected"), [(80, True), (4320, False)])
def test_rare_extreme_is_a_code_only_far_beyond_the_tail(largest_other, is_suspected):
    data = make_table([50])
    data.loc[h.Study(data, "y").train_rows[:3], "age"] = [largest_other, 9998, 9998]
    assert (("missing_code", "age") in get_findings(h.Study(data, "y"))) == is_suspected


@pytest.mark.parametrize(
    ("code", "other_values"),
    [
        (999, np.r_[1985, np.arange(499) % 60 + 18]),
        (999_999, np.geomspace(1_000, 640_000, 500).round()),
        (-999.9, np.linspace(18, 80, 500, dtype=np.float32)),
    ],
)
def test_code_is_found_beside_a_typo_a_long_tail_or_in_float32(code, other_values):
    data = make_table([50]).assign(age=np.tile(other_values, 3))
    data.loc[5::10, "age"] = data["age"].dtype.type(code)
    with pytest.raises(h.InputError) as raised:
        h.Study(data, "y").tune()
    assert raised.value.value == {"age": (code,)}
    assert "is.na(age)" in h.Study(data, "y", missing_codes=raised.value.value).design().X
