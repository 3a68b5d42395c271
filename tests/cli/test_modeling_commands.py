"""`shrinklab tune` and `shrinklab predict`, from the arguments to the output."""

import json
import shutil
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h

FAST_ARGUMENTS = ["--alphas", "1", "--folds", "2", "--resamples", "2"]


@pytest.fixture
def run_tune(run_command):
    h.data.policies(200).frame[["mileage", "vehicle_value", "severity"]].to_csv("policies.csv")

    def run(*arguments, file="policies.csv"):
        return run_command("tune", file, "--out", "out", *FAST_ARGUMENTS, *arguments)

    return run


def read_output(name):
    return Path("out", name).read_text(encoding="utf-8")


def test_tune_matches_study_and_leaves_test_set_sealed(run_tune, monkeypatch):
    monkeypatch.setattr(h.Study, "assess", lambda self: pytest.fail("The test set was opened."))
    frame = h.data.motor(1500).frame.assign(Notes=["see file", *range(1499)])
    frame.to_csv("motor.csv", sep=";", decimal=",", index=False)
    output = run_tune(
        *("--response", "Claims", "--family", "Poisson", "--exposure", "exposure"),
        *("--exclude", "cost,notes", "--reference", "fuel=diesel"),
        file="motor.csv",
    )
    options = {"exclude": ["cost", "Notes"], "reference": {"fuel": "diesel"}, "folds": 2}
    study = h.Study(frame, "claims", "poisson", exposure="exposure", alphas=[1], **options)
    summary = json.loads(read_output("summary.json"))
    assert summary["coefficients"] == pytest.approx(study.model.coef.to_dict())
    assert summary["comparison"]["baseline_pooled"] == pytest.approx(
        study.compare().baseline_pooled
    )
    assert summary["test"] == {"status": "sealed", "split": study.split_fingerprint}
    assert h.load_model("out/model.json").fingerprint == study.model.fingerprint
    assert "policy_id" in output
    file_names = {path.name for path in Path("out").iterdir()}
    assert file_names == {
        "report.html",
        "model.json",
        "summary.json",
        "rating_table.xlsx",
        "rating_table.csv",
    }


def test_tune_states_caveat_in_output_and_report(run_tune):
    run_tune("--response", "severity", "--assess")
    for arguments in ([], ["--assess"]):
        output = run_tune("--formula", "severity ~ vehicle_value", *arguments)
        [caveat] = json.loads(read_output("summary.json"))["notes"]
        assert caveat in output
        assert caveat in unescape(read_output("report.html"))
        assert "still sealed" not in read_output("report.html")


def test_tune_prints_event_and_lack_of_skill(run_tune):
    frame = h.data.simulate(120, 2, signal=0, family="binomial").frame
    frame.assign(y=frame["y"].map({0: "good", 1: "bad"})).to_csv("loans.csv")
    output = run_tune("--response", "y", "--family", "binomial", "--lambdas", "9", file="loans.csv")
    assert "probability that y is 'good'" in output
    assert "--event" in output
    assert "no skill" in output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "--response"),
        (["--response", "severty"], "Did you mean 'severity'"),
        (["--response", "severity", "--exclude", "milage"], "Did you mean 'mileage'"),
        (["--response", "severity", "--family", "gama"], "--family .* 'gamma'"),
        (["--response", "severity", "--rule", "one_se"], "--rule one_se needs --prefer"),
        (["--response", "severity", "--lambdas", "big"], "--lambdas takes numbers"),
        (["--response", "severity", "--reference", "mileage"], "area=C"),
        (["--response", "severity", "--missing-code", "mileage"], "--missing-code takes"),
        (
            ["--response", "severity", "--groups", "mileage", "--no-groups"],
            "--groups .* --no-groups",
        ),
        (["--response", "severity", "--sheet", "2024"], "Leave --sheet out"),
        (["--response", "severity", "--out", "policies.csv"], "not a directory"),
        (["--formula", "severity ~ foo(`time`)"], "^(?!.*--time).*foo"),
    ],
)
def test_tune_reports_invalid_argument_and_writes_nothing(run_tune, arguments, message):
    with pytest.raises(SystemExit, match=message):
        run_tune(*arguments)
    assert not Path("out").exists()


def test_tune_never_overwrites_input(run_tune):
    Path("out").mkdir()
    shutil.copy("policies.csv", "out/summary.json")
    with pytest.raises(SystemExit, match="is an input"):
        run_tune("--response", "severity", file="out/../out/summary.json")


def test_predict_prints_notes_and_names_flags(run_command):
    frame = h.data.motor(500).frame[["vehicle_age", "exposure", "claims"]]
    study = h.Study(frame, "claims", "poisson", exposure="exposure", alphas=[0], folds=2)
    study.model.save("model.json")
    arguments = ["predict", "model.json", "new.csv", "--out", "scored.csv"]
    Path("new.csv").write_text("id,vehicle_age\na,\n", encoding="utf-8")
    with pytest.raises(SystemExit, match="add --rate,"):
        run_command(*arguments)
    first_line, note = run_command(*arguments, "--rate").splitlines()
    assert "'predicted_claims_rate'" in first_line
    assert "'vehicle_age'" in note


def test_predict_names_column_called_exposure_as_column(run_command):
    frame = h.data.motor(500).frame[["vehicle_age", "exposure", "claims"]]
    study = h.Study(frame, "claims", "poisson", exposure="exposure", alphas=[0], folds=2)
    study.model.save("model.json")
    Path("new.csv").write_text("vehicle_age,exposure\n1,Inf\n", encoding="utf-8")
    with pytest.raises(SystemExit, match="`exposure` must be finite.*predictor may be left empty"):
        run_command("predict", "model.json", "new.csv", "--out", "scored.csv")


def test_tune_final_writes_balanced_model_and_its_rating_table(run_tune):
    frame = h.data.motor(3000).frame[["driver", "vehicle_age", "exposure", "cost"]]
    frame = frame.assign(plan=np.where(frame["driver"] == "young", 900, 500), fold=frame.index % 3)
    frame.to_csv("motor.csv", index=False)
    driver_order = sorted(frame["driver"].unique(), reverse=True)
    arguments = [
        *("--response", "cost", "--family", "tweedie", "--exposure", "exposure"),
        *("--current-plan", "Plan", "--fold-ids", "fold", "--cap", "9000"),
        *("--ordered", "Vehicle Age", "--ordered", f"driver={','.join(driver_order)}"),
        *("--penalty-factor", "Driver=0", "--row-filter", "exposure > 0.2"),
    ]
    breakdown_arguments = ["--by", "vehicle_age,driver", "--bins", "vehicle_age=3,8"]
    output = run_tune(*arguments, *breakdown_arguments, "--final", file="motor.csv")
    study = h.Study(
        frame,
        "cost",
        "tweedie",
        exposure="exposure",
        current_plan="plan",
        fold_ids="fold",
        cap=9000,
        ordered={"vehicle_age": None, "driver": driver_order},
        penalty_factor={"driver": 0},
        row_filter="exposure > 0.2",
        alphas=[1],
    )
    model, summary = h.load_model("out/model.json"), json.loads(read_output("summary.json"))
    assert model.fingerprint == summary["model"] == study.finalize_model().fingerprint
    assert h.load_model("out/assessed-1.json").fingerprint == study.model.fingerprint
    assert model.record.test_score == pytest.approx(study.assess().score)
    assert summary["pricing"]["plan_gini"] == pytest.approx(study.evaluate_pricing().plan_gini)
    base_rate = pd.read_csv("out/rating_table.csv")["relativity"][0]
    assert base_rate == pytest.approx(model.get_rating_table().base_rate)
    page = unescape(read_output("report.html"))
    assert model.record.balance_summary in page.split("<nav")[0]
    assert model.record.balance_summary in output.splitlines()[:2]
    assert study.compare_with_plan().summary in page
    assert "over 3 to 8" in page
    run_tune(*arguments, "--lambdas", "1000", "--final", file="motor.csv")
    assert json.loads(read_output("summary.json"))["test"]["status"] == "descriptive"
    assert h.load_model("out/model.json").record.test_score is None
