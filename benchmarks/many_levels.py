"""Time a Poisson grid on a factor with thousands of levels, and measure its memory.

    python -m benchmarks.many_levels speed --rscript PATH --adelie PYTHON --glum PYTHON
    python -m benchmarks.many_levels memory [--study]

`speed` tunes 100,000 rows with 3,000 postcodes and six other factors, as `benchmarks.solver` does:
five alphas, the same ten folds, one core each. `memory` tunes a million rows with 10,000 postcodes
on all cores, through `cv_grid` or through a `Study` with its default options.
"""

import argparse
import time

import helpers as h
from benchmarks.scaling import measure_peak_memory
from benchmarks.solver import add_peer_arguments, get_peer_commands, print_table
from benchmarks.workloads import create_postcode_workload, draw_postcode_table


def measure_speed(arguments):
    workload = create_postcode_workload(
        arguments.rows or 100_000, arguments.levels or 3_000, arguments.seed
    )
    h.cv_grid(workload.X, workload.y, 1, 2, family="poisson", lambdas=0.1)  # compiles
    print_table([workload], get_peer_commands(arguments), arguments.timeout)


def measure_memory(arguments):
    size = arguments.rows or 1_000_000, arguments.levels or 10_000, arguments.seed
    grids = []
    if arguments.study:
        table = draw_postcode_table(*size)
        table = table.astype(dict.fromkeys(table.select_dtypes("category"), "str"))

        def tune():
            options = {"exposure": "exposure", "progress": False}
            grids.append(h.Study(table, "claims", "poisson", **options).tune())
    else:
        workload = create_postcode_workload(*size)

        def tune():
            options = {"family": "poisson", "offset": workload.offset, "progress": False}
            grids.append(h.cv_grid(workload.X, workload.y, **options))

    start, start_cpu = time.perf_counter(), time.process_time()
    peak_bytes = measure_peak_memory(tune)
    [grid] = grids
    print(
        f"{size[0]:,} rows, {len(grid.paths[1].names):,} columns: peak memory {peak_bytes:.2f} GB, "
        f"{time.perf_counter() - start:.0f} s ({time.process_time() - start_cpu:.0f} s of CPU). "
        f"The best is {grid.best}."
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    measurements = {"speed": measure_speed, "memory": measure_memory}
    parser.add_argument("measurement", choices=measurements)
    parser.add_argument("--study", action="store_true", help="measure memory through a Study")
    parser.add_argument("--rows", type=int)
    parser.add_argument("--levels", type=int)
    add_peer_arguments(parser)
    arguments = parser.parse_args()
    measurements[arguments.measurement](arguments)


if __name__ == "__main__":
    main()
