from pathlib import Path

import pytest

from helpers.data import ReadOptions
from helpers.workflow.files import tune_file


@pytest.fixture(autouse=True)
def use_empty_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run_tuning():
    """Tune data.csv into out/, on a small grid and with the status as the whole report."""

    def run(frame=None, *, assess=True, before_lock=lambda: None, **study_options):
        def prepare_report(study, resamples, title):
            before_lock()
            return lambda model, status: status

        if frame is not None:
            frame.to_csv("data.csv", index=False)
        options = {"response": "y", "alphas": [1], "folds": 2} | study_options
        paths = Path("data.csv"), Path("out")
        return tune_file(*paths, ReadOptions(), options, prepare_report, assess=assess, resamples=2)

    return run
