"""The command's start-up."""

import subprocess
import sys
from pathlib import Path


def test_help_imports_no_numerical_library():
    code = (
        "import sys; from helpers.cli import app; app(['tune', '--help'], standalone_mode=False);"
        "assert not {'numpy', 'pandas'} & set(sys.modules)"
    )
    assert b"--assess" in subprocess.check_output([sys.executable, "-c", code])


def test_predict_imports_no_solver_or_plotting_library(tmp_path):
    models = Path(__file__).parents[1] / "formats" / "models_v1"
    arguments = [models / "gaussian_slopes.json", models / "rows.csv", "--out", tmp_path / "p.csv"]
    code = (
        "import sys; from helpers.cli import app; app(sys.argv[1:], standalone_mode=False);"
        "assert not {'numba', 'matplotlib', 'statsmodels'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, "predict", *arguments], check=True)
    assert (tmp_path / "p.csv").exists()
