"""The keys and values of summary.json."""

import json
from pathlib import Path

import helpers as h
from helpers.workflow.files.summary_schema import SUMMARY_FORMAT

RELEASED_SUMMARY = Path(__file__).parents[2] / "formats" / "summary_v1.json"
ADDED_SETTINGS = {
    "missing_codes": {},
    "current_plan": None,
    "ordered": {},
    "penalty_factor": {},
    "repeats": 1,
    "fold_ids": None,
    "row_filter": None,
    "cap": None,
}


def test_summary_schema_round_trips_version_1():
    expected = json.loads(RELEASED_SUMMARY.read_bytes())
    expected["settings"] |= ADDED_SETTINGS
    expected["pricing"] = None
    assert json.loads(SUMMARY_FORMAT.serialize(SUMMARY_FORMAT.load(RELEASED_SUMMARY))) == expected


def test_summary_has_keys_of_version_1(run_tuning):
    run_tuning(h.data.simulate(120, 2).frame)
    summary = json.loads(Path("out/summary.json").read_bytes())
    expected = json.loads(RELEASED_SUMMARY.read_bytes())
    assert list(summary) == [*expected, "pricing"]
    assert summary["settings"].keys() == {*expected["settings"], *ADDED_SETTINGS}
    for section in ("data", "choice", "comparison", "test"):
        assert list(summary[section]) == list(expected[section])


def test_summary_has_null_scores_where_baseline_failed(run_tuning):
    frame = h.data.simulate(100, 2, family="binomial").frame
    frame["paid"] = frame["y"] * frame["x1"].abs()
    run_tuning(frame, family="binomial", predictors=["x1", "paid"])
    comparison = json.loads(Path("out/summary.json").read_bytes())["comparison"]
    assert (comparison["baseline"], comparison["pooled_difference"]) == ([None, None], None)
    assert comparison["blocking"] == ["paid"]
    assert list(comparison["failures"][0]) == ["fold", "message", "advice", "kind", "columns"]
