"""Time a whole study, and what preprocessing inside each fold adds to `cv_grid`.

python -m benchmarks.study
python -m benchmarks.study --table claims.csv --response n --family poisson --exposure years
"""

import argparse
from functools import partial
from pathlib import Path

import helpers as h
from benchmarks.timing import measure_min_time


def run_full_study(table, options):
    study = h.Study(table, **options)
    return study.tune(), study.compare(), study.stability(100), study.assess()


def prepare_grid_call(study):
    """Return `cv_grid` on the same rows, folds and alphas, with the design built beforehand."""
    design = study.design()
    arguments = {"weights": design.weights, "offset": design.offset, "folds": study.fold_ids}
    return partial(
        h.cv_grid, design.X, design.y, family=study.spec.family, progress=False, **arguments
    )


def measure_study_jobs(name, table, options):
    study = h.Study(table, **options)
    shape = "{:,} × {}".format(*study.design().X.shape)
    grid = measure_min_time(prepare_grid_call(study))
    tune_seconds = measure_min_time(lambda: h.Study(table, **options).tune())
    yield f"{name}, {shape}: `cv_grid` on the finished matrix", grid, ""
    yield f"{name}: `Study(...).tune()`", tune_seconds, f"{tune_seconds / grid:.2f}× `cv_grid`"
    study_seconds = measure_min_time(partial(run_full_study, table, options))
    yield f"{name}: the whole study", study_seconds, f"{study_seconds / grid:.1f}× `cv_grid`"
    million_rows, model = table.sample(1_000_000, replace=True, random_state=0), study.model
    yield (
        f"{name}: predicting a million rows",
        measure_min_time(partial(model.predict, million_rows)),
        "",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--table", help="a file to use instead of the simulated motor claims")
    for option in ("--response", "--family", "--exposure"):
        parser.add_argument(option)
    parser.add_argument("--exclude", nargs="*", default=[])
    arguments = parser.parse_args()

    if arguments.table:
        name, table = f"`{Path(arguments.table).name.split('.')[0]}`", h.read_table(arguments.table)
        options = {
            name: getattr(arguments, name) for name in ("response", "family", "exposure", "exclude")
        }
    else:
        name, table = "Motor claims", h.data.motor(50_000).frame
        table.loc[::20, "vehicle_age"] = None  # so that each fold has a median to learn
        options = {"response": "claims", "family": "poisson", "exposure": "exposure"}
        options["exclude"] = ["cost"]

    policies_seconds = measure_min_time(
        partial(run_full_study, h.data.policies().frame, {"response": "severity"})
    )
    print("| Job | Seconds | Ratio |\n|---|---|---|")
    print(
        "| 1,000 policies: tune, nested comparison, 100 resamples, assess | "
        f"{policies_seconds:.3g} | |"
    )
    for job, seconds, ratio in measure_study_jobs(name, table, options | {"progress": False}):
        print(f"| {job} | {seconds:.3g} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
