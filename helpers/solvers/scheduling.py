"""Choosing the number of threads for a set of elastic-net paths."""

import os

from ..core.parallel import TaskRunner
from .fit_data import FitData

MAX_DEFAULT_THREADS = 8
# About 10 ms of work. Below it, starting threads costs more than it saves.
MIN_OPERATIONS_FOR_THREADS = 2e7
DATA_PASSES_PER_PATH = 100
# Each thread holds a few copies of a sparse matrix, so a large one gets fewer threads.
MAX_CONCURRENT_NONZEROS = 30_000_000


def create_path_runner(
    data: FitData, path_count: int, workers: int | None, progress: bool
) -> TaskRunner:
    """Return a runner for `path_count` paths, which uses no thread if the work is short."""
    thread_count = workers or min(os.cpu_count() or 1, _get_max_thread_count(data))
    is_slow = _exceeds_threading_threshold(data, path_count)
    # A single thread gains no speed, but it lets an interrupt stop a slow path.
    needs_threads = (
        is_slow if thread_count > 1 else _exceeds_threading_threshold(data, path_count=1)
    )
    label = "Fitting" if progress and is_slow else ""
    return TaskRunner(thread_count if needs_threads else 0, label)


def _get_max_thread_count(data: FitData) -> int:
    if not data.is_sparse:
        return MAX_DEFAULT_THREADS
    return min(max(MAX_CONCURRENT_NONZEROS // (data.X.size + len(data.y)), 1), MAX_DEFAULT_THREADS)


def _exceeds_threading_threshold(data: FitData, path_count: int) -> bool:
    if data.is_sparse:
        return True
    n, p = data.X.shape
    pass_count = 1 if data.uses_moments else DATA_PASSES_PER_PATH * path_count
    operation_count = pass_count * n * (p + 10) + path_count * 10 * min(n, p) ** 3
    return operation_count > MIN_OPERATIONS_FOR_THREADS
