import subprocess
import sys


def list_loaded_modules(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_result_classes_import_no_solver():
    modules = list_loaded_modules(
        "from helpers.glm import Baseline, Failure, Path\n"
        "from helpers.model_selection import Candidate, Grid, OneSE, PairedFolds, Scored\n"
        "from helpers.model_selection import SelectionStability, Split"
    )
    assert {"helpers.glm.path", "helpers.model_selection.grid"} <= modules
    assert not {"numba", "llvmlite", "helpers.solvers"} & modules


def test_fit_baseline_imports_no_compiler():
    modules = list_loaded_modules("import helpers; helpers.fit_baseline([1, 2, 3], [1, 3, 2])")
    assert "helpers.solvers.newton" in modules
    assert not {"numba", "llvmlite"} & modules
