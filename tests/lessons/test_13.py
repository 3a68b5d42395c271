"""Lesson 13: its conclusions on other seeds, and its execution on other files."""

import pytest

import helpers as h
from tests.lessons.stored_notebooks import read_cells, read_output_text

NOTEBOOK_NAME = "13_your_own_data"
POST_OUTCOME_COLUMNS = [
    "visits",
    "admissions",
    "outpatient_spending",
    "drug_spending",
    "supplies_spending",
]


@pytest.mark.parametrize(
    "expected_text",
    [
        "Cost for each year of exposure: $1,500",
        "inpatient_spending is nearly a copy of the response",
        "keeping each person together",
        "test rows, the Tweedie deviance is",
    ],
)
def test_stored_outputs_contain_expected_values(expected_text):
    assert expected_text in read_output_text(NOTEBOOK_NAME)


def test_missing_values_match_prose():
    frame = h.data.rand().frame
    is_missing = frame["general_health"].isna()
    assert is_missing.mean() == pytest.approx(0.25, abs=0.02)
    assert is_missing[frame["site"] == "site 1"].all()


def test_split_depends_on_family_and_not_on_exclusions():
    frame = h.data.simulate(200, 3, family="binomial").frame
    test_rows = set(h.Study(frame, "y", "binomial").test_rows)
    assert set(h.Study(frame, "y", "binomial", exclude=[frame.columns[0]]).test_rows) == test_rows
    assert set(h.Study(frame, "y", "poisson").test_rows) != test_rows


def create_rand_study(exclude, seed):
    roles = {"exposure": "exposure", "groups": "person", "factors": ["coinsurance"]}
    frame = h.data.rand().frame
    return h.Study(frame, "spending", "tweedie", exclude=exclude, alphas=[0], seed=seed, **roles)


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_penalty_gain_is_negligible_and_unflagged_leak_is_large(seed):
    leak_free_study = create_rand_study(["year", "inpatient_spending", *POST_OUTCOME_COLUMNS], seed)
    comparison = leak_free_study.compare()
    assert abs(comparison.pooled_difference) < 0.05 * (
        comparison.null_pooled - comparison.baseline_pooled
    )
    leaky_study = create_rand_study(["inpatient_spending"], seed)
    assert not any(finding.serious for finding in leaky_study.audit.findings)
    assert leaky_study.choice.mean < 0.75 * leak_free_study.choice.mean


def run_lesson(file, changes, extra_code=""):
    """Execute the lesson on `file` with `changes` to its settings, skipping RAND-only cells."""
    namespace = {}
    for cell in read_cells(NOTEBOOK_NAME, "code"):
        source = cell.source
        if source.startswith("file = None"):
            source = source.replace("None", repr(str(file)), 1)
            source += f"\nsettings |= {changes!r}\n{extra_code}"
        if 'rand, "spending"' not in source:
            exec(source, namespace)
    return namespace


def test_lesson_runs_on_count_file_without_assessing(tmp_path):
    h.data.motor(1500).frame.to_csv(tmp_path / "claims.csv", sep=";", decimal=",", index=False)
    changes = {"response": "claims", "family": "poisson", "groups": None, "unit": "claims"}
    namespace = run_lesson(tmp_path / "claims.csv", changes | {"exclude": ["cost"], "factors": []})
    assert namespace["study"].assessment is None and namespace["model"].record.test_score is None
    assert namespace["study"].predictors == ("driver", "vehicle", "region", "fuel", "vehicle_age")
    namespace["scratch"].cleanup()


def test_lesson_runs_with_failed_baseline_and_saves_files(tmp_path):
    frame = h.data.simulate(120, 3, signal=200, family="binomial").frame
    frame.assign(y=frame["y"].map({0: "no", 1: "yes"})).to_csv(tmp_path / "a.csv", index=False)
    changes = {"response": "y", "family": "binomial", "exposure": None, "groups": None}
    extra_code = f"open_test_set, keep_in = True, {str(tmp_path / 'kept')!r}"
    namespace = run_lesson(tmp_path / "a.csv", changes | {"exclude": [], "factors": []}, extra_code)
    assert namespace["comparison"].failures
    assert h.load_model(tmp_path / "kept" / "model.json").record.test_score is not None
    assert (tmp_path / "kept" / "report.html").exists()
    namespace["scratch"].cleanup()


@pytest.mark.parametrize("seed", [2, 3])
def test_only_general_health_has_missing_indicator(seed):
    study = create_rand_study(["year", "inpatient_spending", *POST_OUTCOME_COLUMNS], seed)
    assert list(study.design().X.filter(like="is.na")) == ["is.na(general_health)"]


@pytest.mark.parametrize("seed", [2, 3])
def test_people_overlap_only_with_groups_disabled(seed):
    frame = h.data.rand().frame

    def compute_overlap(groups):
        study = h.Study(frame, "spending", exclude=["person"], groups=groups, seed=seed)
        return frame["person"][study.test_rows].isin(frame["person"][study.train_rows]).mean()

    assert compute_overlap(None) == 0 and compute_overlap(False) > 0.9
