"""The matched baseline, separation test included, against a plain statsmodels fit on one core."""

import time

import numpy as np
import statsmodels.api as sm
from threadpoolctl import threadpool_limits

from helpers import fit_baseline

STATSMODELS_FAMILIES = {
    "gaussian": sm.families.Gaussian(),
    "binomial": sm.families.Binomial(),
    "poisson": sm.families.Poisson(),
}
WORKLOADS = [
    ("gaussian", 640, 6),
    ("binomial", 5_000, 80),
    ("poisson", 43_000, 200),
    ("poisson", 330_000, 40),
]


def benchmark_workload(family: str, rows: int, columns: int) -> tuple[float, float, float]:
    """Return the CPU seconds of `fit_baseline` and statsmodels, and the largest difference."""
    rng = np.random.default_rng(1)
    X = rng.normal(size=(rows, columns))
    X[:, 4:] = X[:, 4:] > 1.5
    eta = X @ rng.normal(0, 0.2, columns) - 2
    y = {
        "gaussian": eta + rng.normal(size=rows),
        "binomial": 1.0 * (eta + rng.logistic(size=rows) > 0),
        "poisson": rng.poisson(np.exp(eta)),
    }[family]
    design, repeats = sm.add_constant(X), max(1, 20_000 // rows)
    start = time.process_time()
    for _ in range(repeats):
        coefs = fit_baseline(X, y, family).coef()
    middle_time = time.process_time()
    for _ in range(repeats):
        reference_coefs = sm.GLM(y, design, STATSMODELS_FAMILIES[family]).fit().params
    end = time.process_time()
    return (
        (middle_time - start) / repeats,
        (end - middle_time) / repeats,
        np.abs(coefs - reference_coefs).max(),
    )


def main() -> None:
    print("| Workload | `fit_baseline`, s | statsmodels, s | Ratio | Largest difference |")
    print("|---|---|---|---|---|")
    with threadpool_limits(1):
        for family, rows, columns in WORKLOADS:
            seconds, reference_seconds, max_difference = benchmark_workload(family, rows, columns)
            workload = f"{family.title()}, {rows:,} × {columns}"
            times = f"{seconds:.2g} | {reference_seconds:.2g} | {reference_seconds / seconds:.1f}×"
            print(f"| {workload} | {times} | {max_difference:.0e} |")


if __name__ == "__main__":
    main()
