"""`tune_file`: the files that it writes, and the assess-once policy."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import helpers as h

FRAME = h.data.simulate(120, 2).frame


def read_output(name):
    return json.loads(Path("out", name).read_bytes())


def test_tune_file_assesses_only_first_model(run_tuning):
    run_tuning(FRAME)
    first_result = read_output("summary.json")["test"]
    assert first_result["status"] == "assessed"

    assert run_tuning(assess=False, formula="y ~ x2").status == "opened earlier"
    assert run_tuning(formula="y ~ x2").status == "descriptive"
    assert read_output("summary.json")["test"]["status"] == "descriptive"
    assert h.load_model("out/model.json").record.test_score is None
    assert h.load_model("out/assessed-1.json").record.test_score == first_result["score"]

    run_tuning()
    assert read_output("summary.json")["test"] == first_result
    history = read_output("assessments.json")["assessments"]
    assert [entry["descriptive"] for entry in history] == [False, True]


def test_tune_file_keeps_both_concurrent_assessments(run_tuning):
    FRAME.to_csv("data.csv", index=False)
    barrier = Barrier(2, timeout=120)  # Both runs start before either has written anything.
    with ThreadPoolExecutor(2) as executor:
        futures = [
            executor.submit(run_tuning, predictors=[name], before_lock=barrier.wait)
            for name in ("x1", "x2")
        ]
    assert sorted(future.result().status for future in futures) == ["assessed", "descriptive"]
    history = read_output("assessments.json")["assessments"]
    assert [entry["descriptive"] for entry in history] == [False, True]
    for entry in history:
        assert h.load_model(Path("out", entry["file"])).fingerprint == entry["model"]
    assert h.load_model("out/model.json").fingerprint == history[1]["model"]


@pytest.mark.parametrize(
    "content",
    [
        "{",
        '{"format": "shrinklab-assessments", "version": 1, "assessments": [{}]}',
        '{"format": "shrinklab-assessments", "version": 2, "assessments": []}',
    ],
)
def test_tune_file_rejects_unreadable_history(run_tuning, content):
    history_path = Path("out/assessments.json")
    history_path.parent.mkdir()
    history_path.write_text(content, encoding="utf-8")
    with pytest.raises(h.InputError) as raised:
        run_tuning(FRAME)
    assert raised.value.value == history_path
    assert list(history_path.parent.iterdir()) == [history_path]


def test_tune_file_treats_na_in_text_response_as_missing(run_tuning):
    frame = h.data.simulate(120, 2, family="binomial").frame
    frame["y"] = frame["y"].map({0: "No", 1: "Yes"}).mask(frame.index < 3, "NA")
    study = run_tuning(frame, family="binomial").study
    assert (study.model.event, study.audit.without_response) == ("Yes", 3)


def test_tune_file_numbers_invalid_row_as_in_spreadsheet(run_tuning):
    rows = "".join(f"{n % 3},{n % 7},{-1 if n == 5 else 1}\n" for n in range(40))
    Path("data.csv").write_text("Title\n\ny,age,years\n" + rows, encoding="utf-8")
    with pytest.raises(h.InputError, match=r"row 9\b"):
        run_tuning(family="poisson", exposure="years")


@pytest.mark.parametrize("template", ["{month:02}.{year}", "{year}.{month}"])
def test_tune_file_tests_on_latest_months(run_tuning, template):
    months = [template.format(year=2020 + n // 60, month=1 + n // 5 % 12) for n in range(120)]
    study = run_tuning(FRAME.assign(month=months), time="month", test_share=0.25).study
    assert sorted(study.test_rows) == list(range(92, 122))
