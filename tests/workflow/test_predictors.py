import pytest

import helpers as h
from tests.workflow.tables import SMALL_GRID, get_findings, make_counts


@pytest.mark.parametrize("side", ["train_rows", "test_rows"])
@pytest.mark.parametrize("decimals", [0, 4])
def test_word_in_numeric_column_is_located_on_either_side_of_the_split(side, decimals):
    data = make_counts(age=lambda rows: rows["age"].map(f"{{:.{decimals}f}}".format))
    row = getattr(h.Study(make_counts(), "poisson"), side)[3]
    data.loc[row, "age"] = "unknown"
    with pytest.raises(h.InputError) as raised:
        h.Study(data, "poisson")
    assert (raised.value.parameter, raised.value.row, raised.value.value) == ("age", row, "unknown")


def test_amounts_as_text_are_refused_but_integer_codes_are_a_factor():
    amounts = make_counts(age=lambda rows: (100 * rows["age"]).map("${:,.0f}".format))
    with pytest.raises(h.InputError) as raised:
        h.Study(amounts, "poisson")
    assert raised.value.parameter == "age"
    codes = make_counts(age=lambda rows: rows["age"].map("{:.0f}".format))
    assert "age" in h.Study(codes, "poisson", **SMALL_GRID).model.factors


def test_serial_dates_are_left_out_unless_named():
    serials = [45292, 45323, 45352, 45383] * 100
    data = make_counts(StartDate=serials, start=serials, paid_to_date=serials, price=serials)
    study = h.Study(data, "poisson")
    assert set(study.audit.left_out) == {"StartDate", "start"}
    assert ("unusable", "StartDate") in get_findings(study)
    assert h.Study(data, "poisson", predictors=["StartDate"]).predictors == ("StartDate",)


def test_flag_that_is_one_or_blank_is_a_factor():
    study = h.Study(make_counts(garage=[1, None, None, None] * 100), "poisson")
    assert "garage[1]" in study.design().X
