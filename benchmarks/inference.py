"""Time `fit_glm` and a backward selection against R's `glm` and `step`, in CPU seconds on one core.

    python -m benchmarks.inference --rscript PATH
    python -m benchmarks.inference --rscript PATH --table datacar.csv

The default formula and the simulated table have the columns of dataCar, from the R package
insuranceData. For another table, give --formula and --family.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import helpers as h

R_SCRIPT = Path(__file__).parent / "peers" / "glm.R"
FORMULA = (
    "numclaims ~ veh_value + veh_body + factor(veh_age) + gender + area + factor(agecat)"
    " + offset(log(exposure))"
)
FIT_RUNS, STEP_RUNS = 5, 2


def simulate_table(row_count: int = 67_856) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    table = pd.DataFrame(
        {
            "veh_value": rng.gamma(2, 0.9, row_count).round(2),
            "exposure": rng.uniform(0.01, 1, row_count).round(4),
            "veh_body": rng.choice(list("ABCDEFGHIJKLM"), row_count),
            "veh_age": rng.integers(1, 5, row_count),
            "gender": rng.choice(["F", "M"], row_count),
            "area": rng.choice(list("ABCDEF"), row_count),
            "agecat": rng.integers(1, 7, row_count),
        }
    )
    eta = -1.5 - 0.08 * table["agecat"] - 0.05 * table["veh_age"] + 0.4 * (table["veh_body"] == "C")
    return table.assign(numclaims=rng.poisson(table["exposure"] * np.exp(eta)))


def measure_cpu_time(function, run_count):
    """Return the least CPU time of `run_count` calls, and the last result."""
    durations = []
    for _ in range(run_count):
        start = time.process_time()
        result = function()
        durations.append(time.process_time() - start)
    return min(durations), result


def run_r(rscript: str, table: pd.DataFrame, formula: str, family: str) -> dict:
    job = {"formula": formula, "family": family, "fit_runs": FIT_RUNS, "step_runs": STEP_RUNS}
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "job.json").write_text(json.dumps(job), encoding="utf-8")
        table.to_csv(Path(directory, "table.csv"), index=False)
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        subprocess.run([rscript, R_SCRIPT, directory], check=True, env=environment)
        return json.loads(Path(directory, "result.json").read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rscript", required=True, help="an Rscript that has jsonlite")
    parser.add_argument("--table", help="a CSV file to use instead of the simulated table")
    parser.add_argument("--formula", default=FORMULA)
    parser.add_argument("--family", default="poisson", choices=["gaussian", "binomial", "poisson"])
    arguments = parser.parse_args()
    table = pd.read_csv(arguments.table) if arguments.table else simulate_table()
    formula, family = arguments.formula, arguments.family

    fit_seconds, fit = measure_cpu_time(lambda: h.fit_glm(table, formula, family), FIT_RUNS)
    step_seconds, selection = measure_cpu_time(lambda: h.select_stepwise(fit), STEP_RUNS)
    r = run_r(arguments.rscript, table, formula, family)
    difference = np.nanmax(np.abs(fit.last_iteration["estimate"] - np.array(r["coefs"], float)))
    has_same_steps = list(selection.steps["change"]) == r["steps"]
    rows = [
        ("`fit_glm`", fit_seconds, r["fit_seconds"], f"coefficients within {difference:.0e}"),
        (
            "`select_stepwise`",
            step_seconds,
            r["step_seconds"],
            "same steps" if has_same_steps else "DIFFERENT steps",
        ),
    ]
    print(f"{fit.row_count:,} rows and {fit.rank} coefficients.\n")
    print("| Call | Shrinklab, s | R, s | Ratio | Agreement |\n|---|---|---|---|---|")
    for name, seconds, r_seconds, agreement in rows:
        times = f"{seconds:.2g} | {r_seconds:.2g} | {r_seconds / seconds:.1f}×"
        print(f"| {name} | {times} | {agreement} |")


if __name__ == "__main__":
    main()
