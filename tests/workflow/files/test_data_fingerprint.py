"""Previously assessed data is recognized by its content, however it has been edited."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.workflow.files.assessment_status import OTHER_DATA_CAVEAT

FORMATS = Path(__file__).parents[2] / "formats"


def create_continuous_table(seed=1, rows=1500):
    return h.data.simulate(rows, 3, seed=seed).frame.assign(id=range(rows))


def create_discrete_table(seed=1, rows=1500):
    """It has so few distinct rows that independent data shares nearly all of them."""
    frame = h.data.motor(rows, seed=seed).frame[["driver", "region", "vehicle", "claims"]]
    return frame.set_axis(["x1", "x2", "x3", "y"], axis=1).assign(id=range(rows))


def write_mixed_table(path):
    lines = ["y,month,belt,zone,day,flag,cost"]
    for i in range(36):
        belt = ["1", "2", "NA"][i % 3]
        zone = ["North", "NA", "#DIV/0!", "", "'+5 or more"][i % 5]
        day, flag = f"2024-01-{1 + i % 28:02}", "TRUE" if i % 2 else "FALSE"
        lines.append(f"{i * 7 % 11 + 0.5},2021.{1 + i % 12},{belt},{zone},{day},{flag},${i % 7}")
    path.write_text("\n".join(lines), encoding="utf-8")


EDITS = {
    "sorted": lambda frame: frame.sort_values("y").assign(id=range(len(frame))),
    "rows deleted": lambda frame: frame.iloc[20:],
    "rows added": lambda frame: pd.concat([frame, frame.head(9).assign(y=7)]),
    "cells corrected": lambda frame: frame.assign(y=frame["y"].mask(frame.index < 20, 3)),
    "column added and row deleted": lambda frame: frame.assign(x4=np.sin(frame.index)).iloc[1:],
    "columns removed and renamed": lambda frame: frame.drop(columns="x1").rename(
        columns={"x2": "b"}
    ),
    "column recoded": lambda frame: frame.assign(x1=frame["x1"] == frame["x1"].max()),
}


@pytest.mark.parametrize("create_table", [create_continuous_table, create_discrete_table])
@pytest.mark.parametrize("edit", EDITS)
def test_fingerprint_matches_edited_data(run_tuning, create_table, edit):
    assert run_tuning(create_table()).status == "assessed"
    assert run_tuning(EDITS[edit](create_table()), lambdas=[0.01]).status == "descriptive"


@pytest.mark.parametrize("create_table", [create_continuous_table, create_discrete_table])
def test_fingerprint_distinguishes_new_data_from_new_split(run_tuning, create_table):
    assert [run_tuning(create_table(seed)).status for seed in (1, 2, 3, 1)] == ["assessed"] * 4
    assert OTHER_DATA_CAVEAT in Path("out/assessed-2.json").read_text(encoding="utf-8")
    assert run_tuning(create_table(2), seed=2).status == "descriptive"


def test_fingerprint_treats_new_year_as_new_only_if_it_is_test_set(run_tuning):
    old_years = create_continuous_table().assign(year=2020 + np.arange(1500) % 4)
    all_years = pd.concat([old_years, create_continuous_table(2, 375).assign(year=2024)])
    assert run_tuning(old_years, time="year").status == "assessed"
    assert run_tuning(all_years, time="year").status == "assessed"
    assert run_tuning(all_years).status == "descriptive"


def test_fingerprint_matches_after_dropping_duplicates(run_tuning):
    frame = h.data.simulate(60, 2).frame
    run_tuning(pd.concat([frame, frame]))
    assert run_tuning(drop_duplicates=True, lambdas=[0.01]).status == "descriptive"


def test_fingerprint_of_version_1_matches_its_data(run_tuning):
    Path("out").mkdir()
    shutil.copy(FORMATS / "assessments_v1.json", "out/assessments.json")
    frame = create_continuous_table(rows=40)
    assert run_tuning(frame.iloc[1:]).status == "descriptive"
    assert run_tuning(frame.drop(columns="x1")).status == "descriptive"
    assert run_tuning(create_continuous_table(2, rows=40)).status == "assessed"


def test_checksums_equal_those_of_first_release_for_every_column_type(run_tuning):
    write_mixed_table(Path("data.csv"))
    run_tuning(factors=["belt"])
    released_path = Path(__file__).with_name("mixed_table_assessments_v1.json")
    [expected] = json.loads(released_path.read_bytes())["assessments"]
    [actual] = json.loads(Path("out/assessments.json").read_bytes())["assessments"]
    assert list(actual) == list(expected)
    for key in ("response", "columns"):
        assert actual["data"][key] == expected["data"][key]
    # With the column checksums disabled, only the row checksums can identify the data.
    history = json.loads(released_path.read_bytes())
    history["assessments"][0] |= {"model": "other", "data": expected["data"] | {"response": "0"}}
    Path("out/assessments.json").write_text(json.dumps(history), encoding="utf-8")
    assert run_tuning(factors=["belt"]).status == "descriptive"
