"""Files that release 0.1.0 wrote, with the predictions and fingerprints that it computed."""

import json
from pathlib import Path

import pandas as pd
import pytest

import helpers as h

FORMATS = Path(__file__).parent
MODELS = FORMATS / "models_v1"
EXPECTED = json.loads((MODELS / "expected.json").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("save_again", [False, True])
def test_load_model_version_1_keeps_predictions_and_fingerprint(name, save_again, tmp_path):
    model = h.load_model(MODELS / f"{name}.json")
    if save_again:
        model.save(tmp_path / "model.json")
        model = h.load_model(tmp_path / "model.json")
    predictions = model.predict(pd.read_csv(MODELS / "rows.csv"))
    assert predictions.tolist() == pytest.approx(EXPECTED[name]["predictions"], rel=1e-12)
    assert model.fingerprint == EXPECTED[name]["fingerprint"]


def test_fingerprint_of_version_1_sample_is_unchanged():
    assert h.load_model(FORMATS / "model_v1.json").fingerprint == "9d902a0a85797125"
