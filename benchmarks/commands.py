"""Reading a table and the two commands, against pandas and R's cv.glmnet.

    python -m benchmarks.commands [--rscript PATH] [--only read,predict,tune]
    python -m benchmarks.commands TABLE --response Y --family poisson --exposure E --exclude A,B

Without a table it uses two simulated ones. Each ratio comes from one run of each side, and the
commands are whole processes. R reads the file, builds a sparse matrix and calls cv.glmnet for
five alphas. `tune` also compares with the baseline, measures stability and writes its files.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import helpers as h

TUNING_ROW_COUNT = 60_000
PREDICTION_ROW_COUNT = 1_000_000
SHRINKLAB = [sys.executable, "-c", "from helpers.cli import main; main()"]
PANDAS_ROUND_TRIP = (
    "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
)
R_SCRIPT = """
suppressMessages(library(glmnet))
args <- commandArgs(TRUE)
table <- read.csv(args[1], stringsAsFactors = TRUE, check.names = FALSE)
family <- switch(args[3], gamma = Gamma("log"), tweedie = statmod::tweedie(1.5, 0), args[3])
predictors <- table[readLines(args[6])]
predictors[] <- lapply(predictors, function(x) {
  if (is.numeric(x)) replace(x, is.na(x), median(x, na.rm = TRUE)) else addNA(x, ifany = TRUE)
})
X <- Matrix::sparse.model.matrix(~ ., predictors)[, -1]
offset <- if (args[4] != "-") log(table[[args[4]]])
set.seed(1)
for (alpha in c(0, .25, .5, .75, 1)) cv.glmnet(
  X, table[[args[2]]], offset = offset, nfolds = as.integer(args[5]), family = family, alpha = alpha
)
"""


def simulate_motor_policies(row_count):
    """Return a narrow table of claim counts, and its study's settings."""
    settings = {"response": "claims", "family": "poisson", "exposure": "exposure"}
    return h.data.motor(row_count).frame, settings | {"exclude": "cost"}


def simulate_lapses(row_count):
    """Return a wider table with an identifier, dates, blanks and quoted text, and its settings."""
    random = np.random.default_rng(1)
    scores = random.normal(size=(row_count, 8)).round(4)
    regions = random.integers(40, size=row_count)
    frame = pd.DataFrame(scores).add_prefix("score_")
    frame["policy"] = 10_000_000 + np.arange(row_count)
    frame["start"] = np.datetime64("2020-01-01") + random.integers(1500, size=row_count)
    frame["region"] = np.array([f"Region {j}" for j in range(40)])[regions]
    frame["channel"] = random.choice(["agent", "broker, tied", "web"], row_count)
    frame["premium"] = random.gamma(4, 150, row_count).round(2)
    frame["age"] = pd.array(random.integers(18, 90, row_count))
    frame.loc[random.random(row_count) < 0.03, "age"] = pd.NA
    logits = -1.5 + scores[:, :3] @ [0.5, -0.3, 0.2] + random.normal(0, 0.3, 40)[regions]
    frame["lapsed"] = random.binomial(1, expit(logits))
    return frame, {"response": "lapsed", "family": "binomial", "exclude": "policy,start"}


def time_call(function):
    """Return the wall-clock seconds and the CPU seconds. Windows omits a child's CPU time."""
    start_cpu_times, start_time = os.times(), time.perf_counter()
    function()
    return time.perf_counter() - start_time, sum(os.times()[:4]) - sum(start_cpu_times[:4])


def run_command(*command):
    environment = {
        name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
    }
    process = subprocess.run(list(map(str, command)), env=environment, capture_output=True)
    if process.returncode:
        sys.exit(process.stderr.decode(errors="replace"))


def time_command(*command):
    return time_call(partial(run_command, *command))


def print_result_row(task, shrinklab_times, peer="", peer_times=None):
    cells = [task, "{:.2f} ({:.2f})".format(*shrinklab_times), peer, "", ""]
    if peer_times:
        ratios = np.divide(peer_times, shrinklab_times)
        cells[3:] = "{:.2f} ({:.2f})".format(*peer_times), "{:.1f}× ({:.1f}×)".format(*ratios)
    print("| " + " | ".join(cells) + " |", flush=True)


def compare_tuning(table, settings, tune_command, rscript, directory):
    task, shrinklab_times = f"`tune`, {table.name}", time_command(*tune_command)
    if not rscript:
        print_result_row(task, shrinklab_times, "Rscript not found")
        return
    model = h.load_model(directory / "model.json")
    script_path, names_path = directory / "cv.R", directory / "predictors.txt"
    script_path.write_text(R_SCRIPT, encoding="utf-8")
    names = [f"{name}\n" for name in model.inputs if name != settings.get("exposure")]
    names_path.write_text("".join(names), encoding="utf-8")
    arguments = [table, settings["response"], settings["family"], settings.get("exposure") or "-"]
    for fold_count, description in (5, "5 folds, as `tune` uses"), (10, "its default 10 folds"):
        peer_times = time_command(rscript, script_path, *arguments, fold_count, names_path)
        print_result_row(task, shrinklab_times, f"R's `cv.glmnet`, {description}", peer_times)


def run_benchmarks(table, large_frame, settings, jobs, rscript, directory):
    """Tune on the file `table`, and read and predict the rows of `large_frame`."""
    flags = [f"--{name}={value}" for name, value in settings.items() if value]
    tune_command = [*SHRINKLAB, "tune", table, "--out", directory, *flags]
    if jobs & {"tune", "predict"}:
        # An untimed run fills the cache of compiled kernels, and writes a model.
        run_command(*tune_command, "--alphas=0,0.5", "--folds=2", "--resamples=2")
    if "tune" in jobs:
        compare_tuning(table, settings, tune_command, rscript, directory)
    if not jobs & {"read", "predict"}:
        return
    input_path, output_path = directory / "new.csv", directory / "scored.csv"
    large_frame.to_csv(input_path, index=False)
    shape = f"{table.name}, {len(large_frame):,} × {large_frame.shape[1]}"
    if "read" in jobs:
        h.read_table(table)  # Imports are not timed on either side.
        print_result_row(
            f"`read_table`, {shape}",
            time_call(partial(h.read_table, input_path)),
            "`pandas.read_csv`",
            time_call(partial(pd.read_csv, input_path)),
        )
    if "predict" in jobs:
        model_path = directory / "model.json"
        print_result_row(
            f"`predict`, {shape}",
            time_command(*SHRINKLAB, "predict", model_path, input_path, "--out", output_path),
            "pandas, only reading and writing them",
            time_command(sys.executable, "-c", PANDAS_ROUND_TRIP, input_path, output_path),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table", nargs="?", type=Path)
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="one that has glmnet")
    parser.add_argument("--only", default="read,predict,tune", help="the jobs to time")
    for name in ("response", "exposure", "exclude"):
        parser.add_argument(f"--{name}")
    parser.add_argument("--family", default="gaussian")
    settings = vars(parser.parse_args())
    table, rscript = settings.pop("table"), settings.pop("rscript")
    jobs = set(settings.pop("only").split(","))
    print("| Job | Seconds (CPU) | Peer | Its seconds (CPU) | Peer / Shrinklab (CPU) |")
    print("|---|---|---|---|---|")
    help_times = min(time_command(*SHRINKLAB, "--help") for _ in range(5))
    print_result_row("`shrinklab --help`", help_times)
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        if table is not None:
            frame = h.read_table(table).sample(PREDICTION_ROW_COUNT, replace=True, random_state=1)
            run_benchmarks(table, frame, settings, jobs, rscript, directory)
            return
        for file_name, simulate in {
            "motor.csv": simulate_motor_policies,
            "lapses.csv": simulate_lapses,
        }.items():
            frame, settings = simulate(TUNING_ROW_COUNT)
            frame.to_csv(directory / file_name, index=False)
            large_frame, _ = simulate(PREDICTION_ROW_COUNT)
            run_benchmarks(directory / file_name, large_frame, settings, jobs, rscript, directory)


if __name__ == "__main__":
    main()
