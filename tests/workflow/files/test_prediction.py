"""`predict_file` agrees with Python, and returns a file's cells as they were written."""

import csv
import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import helpers as h
from helpers.data import ReadOptions
from helpers.workflow.files import predict_file
from helpers.workflow.files.prediction import INVALID_NUMBER_HINT, _format_predictions

HEADER = "id,zone,band,city,vehicle_age,exposure\n"
# Ways in which a factor's levels may be written.
FACTOR_SPELLINGS = {
    "numbers with NA": ["1", "2", "NA"],
    "numbers with markers": ["1", "?", "", "NA"],
    "zero-padded codes": ["020", "120", "NA"],
    "decimals": ["0.5", "1.50", "2"],
    "thousands": ["1", "1,000", "2,500"],
    "percentages": ["5%", "7.5%", "#DIV/0!"],
    "booleans": ["TRUE", "FALSE", "NA"],
    "words": ["North America", "NA", "None", "#N/A"],
    "formulas": ["+5 or more", "=2", "-"],
    "months": ["2021.1", "2021.2", "2021.10"],
}


@pytest.fixture(scope="module")
def model():
    frame = h.data.motor(4000).frame
    frame["zone"] = frame["driver"].map({"adult": "020", "young": "120", "senior": "160"})
    frame["band"] = frame["vehicle"].map({"sedan": 1000, "suv": 2000, "sports": np.nan, "van": 0})
    frame["city"] = frame["region"] == "city"
    columns = {"predictors": ["zone", "band", "city", "vehicle_age"], "factors": ["band"]}
    options = {"exposure": "exposure", "alphas": [0], "lambdas": [0.01], "folds": 2}
    return h.Study(frame, "claims", "poisson", **columns, **options).model


@pytest.fixture
def predict_text(model):
    model.save("model.json")

    def predict(text, output_name="scored.csv", **options):
        Path("new.csv").write_text(text, encoding="utf-8")
        return run_prediction("model.json", "new.csv", output_name, **options)

    return predict


def run_prediction(*names, **options):
    return predict_file(*map(Path, names), ReadOptions(), **options)


def read_output_rows(separator=","):
    with Path("scored.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def compute_expected(model, age, exposure, *terms):
    eta = model.coef[["(Intercept)", *terms]].sum() + age * model.coef["vehicle_age"]
    return pytest.approx(exposure * np.exp(eta))


@pytest.mark.parametrize("spelling", FACTOR_SPELLINGS)
@pytest.mark.parametrize(("separator", "decimal_mark"), [(",", "."), (";", ","), ("\t", ",")])
@pytest.mark.parametrize("train_in_python", [False, True])
def test_predict_file_agrees_with_python_and_with_its_own_output(
    run_tuning, spelling, separator, decimal_mark, train_in_python
):
    levels = FACTOR_SPELLINGS[spelling]
    if decimal_mark == "," and spelling != "months":
        levels = [level.translate(str.maketrans(".,", ",.")) for level in levels]
    rng = np.random.default_rng(0)
    codes, x = rng.integers(0, len(levels), 200), rng.normal(size=200).round(2)
    frame = pd.DataFrame(
        {"level": np.array(levels)[codes], "x": x, "y": 10 * codes + x + rng.normal(size=200)}
    )
    frame.to_csv("data.csv", sep=separator, decimal=decimal_mark, index=False)
    options = {"factors": ["level"], "alphas": [0], "lambdas": [0.001], "folds": 2}
    if train_in_python:
        h.Study(h.read_table("data.csv"), "y", **options).model.save("out/model.json")
    else:
        run_tuning(assess=False, **options)

    python_predictions = h.load_model("out/model.json").predict(h.read_table("data.csv"))
    assert not python_predictions.attrs["new_levels"]
    run_prediction("out/model.json", "data.csv", "scored.csv")
    run_prediction("out/model.json", "scored.csv", "scored_again.csv")
    scored_table = h.read_table("scored_again.csv")
    for name in ("predicted_y", "predicted_y_new"):
        np.testing.assert_allclose(scored_table[name], python_predictions, rtol=1e-9)


def test_predict_file_keeps_cells_and_adds_prediction(predict_text, model):
    lines = ["007,120,NA,TRUE,3.0,50%", '008,０２０,"2,000",false,10,100%']
    run = predict_text(HEADER + "\n".join(lines))
    header, first, second = read_output_rows()
    assert header == [*HEADER.strip().split(","), "predicted_claims"]
    assert [first[:-1], second[:-1]] == list(csv.reader(lines))
    terms = "zone[120]", "band[(missing)]", "city"
    assert float(first[-1]) == compute_expected(model, 3, 0.5, *terms)
    assert float(second[-1]) == compute_expected(model, 10, 1, "band[2000]")
    assert run.notes == ()


def test_predict_file_keeps_semicolons_and_decimal_commas(predict_text, model):
    predict_text("Exposure;Vehicle age;CITY;band;zone;name\n0,5;2;FALSE;1000;020;Zoë\n")
    *cells, prediction = read_output_rows(";")[1]
    assert cells == ["0,5", "2", "FALSE", "1000", "020", "Zoë"]
    assert "," in prediction
    assert float(prediction.replace(",", ".")) == compute_expected(model, 2, 0.5)
    assert Path("scored.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_predict_file_takes_decimal_mark_from_unused_column(predict_text, model):
    predict_text(HEADER.replace(",", "\t") + "0,5\t020\t1000\tFALSE\t2\t1,500\n")
    assert h.read_table("scored.csv")["predicted_claims"][0] == compute_expected(model, 2, 1.5)


def test_predict_file_reads_workbook_and_writes_gzip(model):
    model.save("model.json")
    row = {"zone": 120, "band": 1000, "city": False, "vehicle_age": 1, "exposure": 1.125}
    pd.DataFrame([row]).to_excel("new.xlsx", index=False)
    run_prediction("model.json", "new.xlsx", "scored.tsv.gz")
    prediction = gzip.decompress(Path("scored.tsv.gz").read_bytes()).split(b"\t")[-1]
    assert float(prediction) == compute_expected(model, 1, 1.125, "zone[120]")


def test_predict_file_escapes_formulas(predict_text):
    predict_text(HEADER.replace("id", "@id") + "=1+1,020,1000,FALSE,-1,1\n")
    header, row = read_output_rows()
    assert [header[0], row[0], row[4]] == ["'@id", "'=1+1", "-1"]
    assert h.read_table("scored.csv").columns[0] == "@id"


def test_predict_file_notes_new_levels_and_missing_numbers(predict_text):
    notes = predict_text(HEADER + "1,999,1000,FALSE,,1\n").notes
    assert len(notes) == 2
    assert any("'zone'" in note and "'999'" in note and " 1 " in note for note in notes)
    assert any("'vehicle_age'" in note and " 1 " in note for note in notes)


def test_predict_file_notes_numbers_far_out_of_range(predict_text):
    assert predict_text(HEADER + "1,020,0,TRUE,30,1\n").notes == ()
    [note] = predict_text(HEADER + "1,020,0,TRUE,120,1\n").notes
    assert "'vehicle_age'" in note


def test_predict_file_needs_no_exposure_for_rates(predict_text, model):
    text = "zone,band,city,vehicle_age\n20,1000,FALSE,4\n"
    with pytest.raises(h.InputError, match="rate=True"):
        predict_text(text)
    assert predict_text(text, rate=True).column_name == "predicted_claims_rate"
    assert float(read_output_rows()[1][-1]) == compute_expected(model, 4, 1)


def test_predict_file_keeps_existing_prediction_column(predict_text):
    predict_text(HEADER.replace("id", "predicted_claims") + "9,020,1000,FALSE,4,1\n")
    header, row = read_output_rows()
    assert (header[-1], row[0]) == ("predicted_claims_new", "9")


@pytest.mark.parametrize(
    ("text", "output_name", "expected_fields"),
    [
        (HEADER + "1,020,1000,FALSE,old,1\n", "scored.csv", {"parameter": "vehicle_age", "row": 2}),
        (HEADER + "\n1,020,1000,FALSE,1,x\n", "scored.csv", {"parameter": "exposure", "row": 3}),
        (HEADER + "1,020,1000,FALSE,1,Inf\n", "scored.csv", {"parameter": "exposure", "row": 2}),
        (
            HEADER + "1,020,1000,FALSE,1,soon\n",
            "scored.csv",
            {"value": "soon", "hint": INVALID_NUMBER_HINT},
        ),
        (
            HEADER.replace("zone", "zones") + "1,1,1,1,1,1\n",
            "scored.csv",
            {"hint": "Did you mean 'zones'?"},
        ),
        (HEADER + "1,1,1,1,1,1\n", "./new.csv", {"value": Path("new.csv")}),
        (HEADER + "1,1,1,1,1,1\n", "model.json", {"value": Path("model.json"), "parameter": None}),
        (HEADER + "1,1,1,1,1,1\n", "scored.xlsx", {"parameter": "output_path"}),
    ],
)
def test_predict_file_changes_no_file_on_invalid_input(
    predict_text, text, output_name, expected_fields
):
    Path("scored.csv").write_bytes(b"earlier")
    with pytest.raises(h.InputError) as raised:
        predict_text(text, output_name)
    assert {name: getattr(raised.value, name) for name in expected_fields} == expected_fields
    assert Path("scored.csv").read_bytes() == b"earlier"
    assert Path("new.csv").read_text(encoding="utf-8") == text


def test_format_predictions_matches_python_formatting():
    rng = np.random.default_rng(1)
    ties = (rng.integers(10**9, 10**10, 5000) + 0.5) / 10.0 ** rng.integers(0, 15, 5000)
    powers = 10.0 ** np.arange(-6, 13)
    values = np.concatenate(
        [
            rng.normal(size=20_000) * 10.0 ** rng.integers(-8, 14, 20_000),
            *(ties, powers, np.nextafter(powers, 0), [0, -0.0, np.inf, np.nan, 0.99999999996]),
        ]
    )
    assert _format_predictions(values).to_list() == [f"{value:.10g}" for value in values]
