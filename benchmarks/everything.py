"""Time everything that users call, on a small and a large input: `python -m benchmarks.everything`.

A command is a fresh process. A function is timed with its libraries loaded, as the best of up to
five runs within a second. Small and large are 1,000 and 1,000,000 rows where nothing is fitted,
and 1,000 and 50,000 simulated motor policies where something is.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import helpers as h
from benchmarks.commands import SHRINKLAB, time_command
from benchmarks.grading import write_submissions_zip
from benchmarks.timing import measure_min_time

measure_best_of_five = partial(measure_min_time, seconds=1, runs=5)


def create_scoring_jobs(rows, directory):
    motor = h.data.motor(rows, seed=7)
    y, mean, file = motor.y.to_numpy(), np.asarray(motor.mean), directory / f"{rows}.csv"
    event, probability, fold_ids = y > 0, 1 - np.exp(-mean), np.arange(rows) % 5
    motor.frame.to_csv(file, index=False)
    model, scoring_options = (
        h.load_model(directory / "model.json"),
        {"held_out": True, "folds": fold_ids},
    )
    arguments = "predict", directory / "model.json", file, "--out", directory / "scored.csv"
    return {
        "`rmse`, `mse`, `mae` together": lambda: [f(y, mean) for f in (h.rmse, h.mse, h.mae)],
        "`log_loss`": lambda: h.log_loss(event, probability),
        "`deviance`": lambda: h.deviance(y, mean, "poisson"),
        "`auc`": lambda: h.auc(event, probability),
        "`working`, printed": lambda: repr(h.working("rmse", y, mean)),
        "`make_folds`, stratified and grouped": lambda: h.make_folds(
            rows, strata=event, groups=np.arange(rows) // 3
        ),
        "`split`, stratified": lambda: h.split(rows, strata=event),
        "`compare_scored`": lambda: h.compare_scored(
            h.Scored(y, mean, **scoring_options), h.Scored(y, 1.1 * mean, **scoring_options)
        ),
        "`read_table`": lambda: h.read_table(file),
        "`model.predict`": lambda: model.predict(motor.frame),
        "`model.monitor`": lambda: model.monitor(motor.frame),
        "`shrinklab predict`": lambda: time_command(*SHRINKLAB, *arguments),
    }


def create_study(frame):
    columns = {"exposure": "exposure", "exclude": ["cost"]}
    return h.Study(frame, "claims", "poisson", **columns, progress=False)


def create_fitting_jobs(rows, directory):
    motor = h.data.motor(rows, seed=7)
    X, y, glm_options = motor.X, motor.y, {"family": "poisson", "offset": motor.offset}
    grid, study, file = (
        h.cv_grid(X, y, **glm_options),
        create_study(motor.frame),
        directory / "book.csv",
    )
    comparison, stability = study.compare(), study.stability()
    motor.frame.to_csv(file, index=False)
    flags = ["--response=claims", "--family=poisson", "--exposure=exposure", "--exclude=cost"]
    return {
        "`fit_path`": lambda: h.fit_path(X, y, **glm_options),
        "`cv_grid`": lambda: h.cv_grid(X, y, **glm_options, progress=False),
        "`fit_baseline`": lambda: h.fit_baseline(X, y, **glm_options),
        "`PenalizedGLM.fit`": lambda: h.PenalizedGLM(family="poisson", lam=0.001).fit(X, y),
        "`cv_summary`, `one_se` together": lambda: (h.cv_summary(grid.fold_losses), h.one_se(grid)),
        "`paired_folds`": lambda: h.paired_folds(comparison.baseline, comparison.candidate).summary,
        "`selection_stability`": lambda: h.selection_stability(stability.coefs).table,
        "a new `Study`, `audit`": lambda: create_study(motor.frame).audit,
        "a new `Study`, `tune`": lambda: create_study(motor.frame).tune(),
        "a new `Study`, `compare`": lambda: create_study(motor.frame).compare(),
        "a new `Study`, `stability`": lambda: create_study(motor.frame).stability(),
        "a new `Study`, `assess`": lambda: create_study(motor.frame).assess(),
        "`model.save`, `load_model` together": lambda: (
            study.model.save(directory / "model.json"),
            h.load_model(directory / "model.json"),
        ),
        "`plot` of a grid": lambda: h.plot(grid).png,
        "`r.print`, `r.coef`, `r.plot` together": lambda: (
            h.r.print(grid, 1),
            h.r.coef(grid, alpha=1),
            h.r.plot(grid, 1).png,
        ),
        "`explore` of a study, opening": lambda: h.explore(study),
        "`report` of a finished study": lambda: h.report(study, directory / "report.html"),
        "`shrinklab tune`": lambda: time_command(
            *SHRINKLAB, "tune", file, *flags, "--out", directory / "tuned"
        ),
    }


def create_fixed_size_jobs(directory):
    def create_command_job(*arguments):
        return lambda: time_command(*SHRINKLAB, *arguments)

    assignment_path = directory / "hw.json"
    assign_job = create_command_job("assign", "hw", "02", "07", "--out", directory)
    assign_job()
    first_rmse = "import helpers as h; h.rmse([1, 2], [2, 2])"
    grade_arguments = (
        "grade",
        write_submissions_zip(directory, 30),
        "--assignment",
        assignment_path,
        "--out",
        directory / "marks",
    )
    explorers = {
        f"`explorers.{name}`, opening": getattr(h.explorers, name) for name in h.explorers.__all__
    }
    return {
        "`import helpers` and a first `rmse`": lambda: time_command(
            sys.executable, "-c", first_rmse
        ),
        "`shrinklab --help`": create_command_job("--help"),
        "`shrinklab start --no-launch`": create_command_job(
            "start", directory / "course", "--no-launch"
        ),
        "`shrinklab exercises`": create_command_job("exercises"),
        "`shrinklab assign`, two lessons": assign_job,
        "`shrinklab grade`, 30 learners": create_command_job(*grade_arguments),
        "`shrinklab gradescope`": create_command_job(
            "gradescope", assignment_path, "--out", directory / "grader.zip"
        ),
        "`shrinklab html`, one lesson": create_command_job(
            "html", "--out", directory / "html", "--lesson", "16"
        ),
        "`exercise_ids`, `exercise`, `progress` together": lambda: (
            h.exercise(h.exercise_ids()[0], "a17"),
            h.progress(),
        ),
        **explorers,
    }


def main():
    print("| Call | Small (ms) | Large (ms) |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        times_by_call = {
            call: [measure_best_of_five(job)]
            for call, job in create_fixed_size_jobs(directory).items()
        }
        for create_jobs, sizes in [
            (create_fitting_jobs, (1000, 50_000)),
            (create_scoring_jobs, (1000, 1_000_000)),
        ]:
            for rows in sizes:
                for call, job in create_jobs(rows, directory).items():
                    times_by_call.setdefault(call, []).append(measure_best_of_five(job))
    for call, seconds in times_by_call.items():
        cells = [f"{1000 * duration:,.{0 if duration > 0.01 else 2}f}" for duration in seconds]
        print("|", " | ".join([call, *cells, ""][:3]), "|")


if __name__ == "__main__":
    main()
