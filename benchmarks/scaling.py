"""Measure `cv_grid`'s scaling with the rows, its interrupt latency and its first call.

python -m benchmarks.scaling [--table FILE --response Y --family F --exposure E --exclude A B]
"""

import _thread
import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace

import numpy as np
import psutil

import helpers as h
from benchmarks.solver import time_cv_grid
from benchmarks.workloads import create_poisson_workload, load_workload

FIRST_CALL_SCRIPT = """
import time, helpers as h
start = time.perf_counter()
h.cv_grid([[0, 1], [1, 0], [2, 1], [3, 3]] * 5, [0, 1, 3, 2] * 5, family="poisson")
print(time.perf_counter() - start)
"""


def time_first_calls():
    """Return the seconds of a new process's first grid, without and then with numba's cache."""
    with tempfile.TemporaryDirectory() as cache:
        command, environment = (
            [sys.executable, "-c", FIRST_CALL_SCRIPT],
            os.environ | {"NUMBA_CACHE_DIR": cache},
        )
        runs = [subprocess.check_output(command, env=environment) for _ in range(2)]
    return [f"{float(seconds):.1f} s" for seconds in runs]


def measure_peak_memory(function):
    """Return the process's maximum resident memory while `function` runs, in GB."""
    worker, peak_bytes = threading.Thread(target=function), 0
    worker.start()
    while worker.is_alive():
        peak_bytes = max(peak_bytes, psutil.Process().memory_info().rss)
        time.sleep(0.002)
    return peak_bytes / 1e9


def measure_interrupt_latency(workload):
    threading.Timer(1.0, _thread.interrupt_main).start()
    start = time.perf_counter()
    try:
        while True:
            time_cv_grid(workload, None)
    except KeyboardInterrupt:
        return time.perf_counter() - start - 1.0


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for option in ("--table", "--response", "--family", "--exposure"):
        parser.add_argument(option)
    parser.add_argument("--exclude", nargs="*", default=[])
    arguments = parser.parse_args()
    columns = arguments.response, arguments.family, arguments.exposure, arguments.exclude
    full_workload = (
        load_workload(arguments.table, *columns)
        if arguments.table
        else create_poisson_workload(400_000)
    )
    rows = np.arange(0, len(full_workload.y), 10)
    offset = None if full_workload.offset is None else full_workload.offset[rows]
    subsample = replace(
        full_workload, X=full_workload.X[rows], y=full_workload.y[rows], offset=offset
    )
    h.fit_path(subsample.X, subsample.y, subsample.family)

    # One measurement has time for only one run on all rows, so the minimum of three is used.
    timings = [
        [time_cv_grid(workload, 1)[0] for workload in (subsample, full_workload)] for _ in range(3)
    ]
    subsample_seconds, full_seconds = np.min(timings, axis=0)
    peak_bytes = measure_peak_memory(lambda: time_cv_grid(full_workload, None))
    measurements = {
        "A tenth of the rows, then all; one core": (
            f"{subsample_seconds:.2f} s, {full_seconds:.2f} s: "
            f"{full_seconds / subsample_seconds:.1f}×"
        ),
        "Peak memory of the process, on all cores": f"{peak_bytes:.2f} GB",
        "From an interrupt to the stop": f"{measure_interrupt_latency(full_workload):.2f} s",
        "First call after installing, then in a later process": ", ".join(time_first_calls()),
    }
    print(f"| {full_workload.name} | |\n|---|---|")
    for name, value in measurements.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
