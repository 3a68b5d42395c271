import numpy as np

import helpers as h
from tests.workflow.tables import get_findings, get_options, make_policies


def test_audit_finds_near_copies_tiny_exposures_missing_values_and_outliers():
    data = make_policies()
    data["any claim"] = np.where(data["poisson"] > 0, "yes", "no")
    options = get_options("poisson") | {"predictors": ["age", "value", "tweedie", "any claim"]}
    row = h.Study(data, **options).train_rows[0]
    data.loc[row, ["age", "years"]] = [4500, 1e-4]
    study = h.Study(data, **options)
    assert get_findings(study) == {
        ("near_copy", "tweedie"),
        ("near_copy", "any claim"),
        ("tiny_exposure", "years"),
        ("missing", ""),
        ("outlier", ""),
    }
    columns = study.audit.columns
    assert columns.loc["age", "max"] == 4500
    assert columns.loc["value", "missing"] == data["value"][study.train_rows].isna().sum()
    assert "tweedie is nearly a copy" in repr(study)


def test_audit_finds_exact_sums_variant_spellings_and_wrong_family():
    data = make_policies().assign(rest=lambda rows: 1 - rows["years"]).replace({"isle": "North"})
    study = h.Study(data, "binomial", predictors=["years", "rest", "area"], min_level_rows=0)
    assert get_findings(study) == {("dependent", ""), ("spelling", "area"), ("family", "binomial")}
    assert "total: rest." in repr(study.audit).replace("\n", " ")
