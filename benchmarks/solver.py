"""Time `cv_grid` against glmnet, adelie, glum and scikit-learn: same folds, one core each.

    python -m benchmarks.solver --rscript PATH --adelie PYTHON --glum PYTHON [WORKLOAD ...]
    python -m benchmarks.solver ... --table claims.csv --response n --family poisson

The peers get only R's default lambdas, without the extra ones that `cv_grid` adds and is timed on.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

import helpers as h
from benchmarks.timing import measure_min_time
from benchmarks.workloads import SIMULATED_WORKLOADS, load_workload

PEER_DIRECTORY = Path(__file__).parent / "peers"
SINGLE_THREAD_ENVIRONMENT = {
    f"{library}_NUM_THREADS": "1" for library in ("OPENBLAS", "OMP", "MKL")
}
# The families for which each peer has an elastic net.
PEER_FAMILIES = {
    "glmnet": {"gaussian", "binomial", "poisson", "gamma"},
    "adelie": {"gaussian", "binomial", "poisson"},
    "glum": {"gaussian", "binomial", "poisson", "gamma"},
    "scikit-learn": {"gaussian", "binomial"},
}


def time_cv_grid(workload, workers):
    """Return the shortest time of the runs that start within two seconds, and the grid."""
    settings = {
        "folds": workload.make_fold_ids(),
        "family": workload.family,
        "offset": workload.offset,
    }

    def run_grid():
        grid = h.cv_grid(workload.X, workload.y, **settings, workers=workers, progress=False)
        return grid, grid.best, grid.table  # the last two are computed lazily

    grid, best, table = run_grid()
    assert best.mean == table["mean"].min()
    return measure_min_time(run_grid), grid


def write_job(workload, alphas, directory):
    X, y, offset = workload.X, workload.y, workload.offset
    paths = [h.fit_path(X, y, workload.family, alpha, offset=offset) for alpha in alphas]
    job = {
        "family": workload.family,
        "rows": X.shape[0],
        "columns": X.shape[1],
        "nonzeros": X.nnz if sparse.issparse(X) else None,
        "has_offset": offset is not None,
        "alphas": alphas,
        "lambdas": [path.lambdas.tolist() for path in paths],
    }
    (directory / "job.json").write_text(json.dumps(job), encoding="utf-8")
    offsets = np.zeros(len(y)) if offset is None else offset
    arrays = {"X": X, "y": y, "offset": offsets, "folds": workload.make_fold_ids()}
    if sparse.issparse(X):
        entries = X.tocoo()
        arrays |= {"X": entries.data, "X_rows": entries.row, "X_columns": entries.col}
    for name, values in arrays.items():
        np.asarray(values, float).tofile(directory / name)


def run_peer(command, directory, timeout):
    """Return the peer's seconds and CV means, or None if it exceeds `timeout` seconds."""
    with subprocess.Popen(
        [*command, directory], env=os.environ | SINGLE_THREAD_ENVIRONMENT, stdout=subprocess.PIPE
    ) as peer:
        peer.stdout.readline()
        try:
            exit_code = peer.wait(timeout + 2)  # a fast peer repeats its run for two seconds
        except subprocess.TimeoutExpired:
            peer.kill()
            return None
    if exit_code:
        raise SystemExit(f"{command} failed.")
    return json.loads((directory / "result.json").read_text(encoding="utf-8"))


def compute_relative_differences(grid, means):
    """Return the median and the maximum relative difference of a peer's CV means from `grid`."""
    pairs = zip(grid.curves.values(), means, strict=True)
    differences = np.concatenate(
        [np.array(peer_means) / curve.mean[: len(peer_means)] - 1 for curve, peer_means in pairs]
    )
    return np.nanmedian(np.abs(differences)), np.nanmax(np.abs(differences))


def benchmark_workload(workload, commands, timeout):
    """Return one row of the table. A peer is stopped once it can no longer be the fastest."""
    (single_core_seconds, grid), (all_core_seconds, _) = (
        time_cv_grid(workload, 1),
        time_cv_grid(workload, None),
    )
    cells, fastest_seconds, difference_text = [], timeout, None
    with tempfile.TemporaryDirectory() as name:
        write_job(workload, grid.alphas, Path(name))
        for peer, families in PEER_FAMILIES.items():
            if peer not in commands or workload.family not in families:
                cells.append("–")
                continue
            peer_timeout = min(timeout, max(fastest_seconds, 10))
            result = run_peer(commands[peer], Path(name), peer_timeout)
            cells.append(f"{result['seconds']:.3g}" if result else f"> {peer_timeout:.3g}")
            if result is None:
                continue
            median_difference, max_difference = compute_relative_differences(grid, result["means"])
            if median_difference > 1e-2:
                raise SystemExit(f"{peer} differs on {workload.name} by {median_difference:.1e}.")
            if result["seconds"] < fastest_seconds:
                fastest_seconds, difference_text = (
                    result["seconds"],
                    f"{median_difference:.0e}, {max_difference:.0e}",
                )
    ratio = f"{'' if difference_text else '> '}{fastest_seconds / single_core_seconds:.1f}×"
    return [
        workload.name,
        f"{single_core_seconds:.3g}",
        f"{all_core_seconds:.3g}",
        *cells,
        ratio,
        difference_text or "–",
    ]


def add_peer_arguments(parser):
    parser.add_argument("--rscript", help="an Rscript that has glmnet and jsonlite")
    parser.add_argument("--adelie", help="a Python that has adelie")
    parser.add_argument("--glum", help="a Python that has glum")
    parser.add_argument("--timeout", type=float, default=180, help="seconds allowed for each peer")
    parser.add_argument("--seed", type=int, default=1)


def get_peer_commands(arguments):
    interpreters = {
        "adelie": arguments.adelie,
        "glum": arguments.glum,
        "scikit-learn": sys.executable,
    }
    commands = {
        peer: [path, PEER_DIRECTORY / "python_peer.py", peer]
        for peer, path in interpreters.items()
        if path
    }
    if arguments.rscript:
        commands["glmnet"] = [arguments.rscript, PEER_DIRECTORY / "glmnet.R"]
    return commands


def print_table(workloads, commands, timeout):
    heading = [
        "Workload",
        "Shrinklab",
        "Shrinklab, all cores",
        *PEER_FAMILIES,
        "Speed-up",
        "CV means differ by",
    ]
    print("|", " | ".join(heading), "|\n" + "|---" * len(heading) + "|")
    for workload in workloads:
        print(
            "|",
            " | ".join(benchmark_workload(workload, commands, timeout)),
            "|",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "workloads", nargs="*", help=f"of {', '.join(SIMULATED_WORKLOADS)}; default all"
    )
    add_peer_arguments(parser)
    parser.add_argument("--table", help="a file to use instead of the simulated workloads")
    for option in ("--response", "--family", "--exposure"):
        parser.add_argument(option)
    for option in ("--exclude", "--factors"):
        parser.add_argument(option, nargs="*", default=[])
    arguments = parser.parse_args()

    workloads = (
        SIMULATED_WORKLOADS[name](arguments.seed)
        for name in arguments.workloads or SIMULATED_WORKLOADS
    )
    if arguments.table:
        columns = arguments.exposure, arguments.exclude, arguments.factors
        workloads = [load_workload(arguments.table, arguments.response, arguments.family, *columns)]

    h.fit_path([0, 1, 2], [0, 1, 3])  # loads the compiled solver
    print_table(workloads, get_peer_commands(arguments), arguments.timeout)


if __name__ == "__main__":
    main()
