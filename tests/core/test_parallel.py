import _thread
import os
import threading
import time

import joblib
import numpy as np
import pytest
from threadpoolctl import threadpool_info

from helpers.core import parallel
from helpers.core.parallel import TaskRunner, map_in_parallel

TIMEOUT_SECONDS = 30


@pytest.mark.parametrize("workers", [None, 1, 3])
def test_map_in_parallel_preserves_order(workers):
    def square_slowly(number):
        time.sleep(0.01 * (4 - number))
        return number**2

    assert map_in_parallel(square_slowly, range(4), cell_count=10**6, workers=workers) == [
        0,
        1,
        4,
        9,
    ]


def test_map_in_parallel_runs_tasks_concurrently():
    barrier = threading.Barrier(3, timeout=TIMEOUT_SECONDS)
    barrier_indices = map_in_parallel(lambda _: barrier.wait(), range(3), cell_count=0, workers=3)
    assert sorted(barrier_indices) == [0, 1, 2]


def test_map_in_parallel_uses_calling_thread_for_small_input():
    thread_ids = map_in_parallel(lambda _: threading.get_ident(), [0], cell_count=1, workers=None)
    assert thread_ids == [threading.get_ident()]


def test_map_in_parallel_uses_configured_joblib_backend():
    with joblib.parallel_config("loky", n_jobs=2):
        process_ids = map_in_parallel(lambda _: os.getpid(), range(2), cell_count=1, workers=None)
    assert os.getpid() not in process_ids


@pytest.mark.parametrize("workers", [1, 2])
def test_map_in_parallel_limits_blas_threads(workers):
    def get_numpy_blas_thread_counts(_):
        np.eye(2) @ np.eye(2)
        libraries = [library for library in threadpool_info() if library["user_api"] == "blas"]
        return {library["num_threads"] for library in libraries if "numpy" in library["filepath"]}

    [thread_counts] = map_in_parallel(
        get_numpy_blas_thread_counts, [0], cell_count=0, workers=workers
    )
    assert thread_counts <= {1}  # empty with Apple's Accelerate, which has no thread setting


def test_map_in_parallel_raises_first_error_in_item_order():
    def fail(number):
        time.sleep(0.1 if number == 0 else 0)
        raise ValueError(number)

    with pytest.raises(ValueError, match="^0$"):
        map_in_parallel(fail, range(4), cell_count=0, workers=2)


@pytest.mark.usefixtures("paused_garbage_collector")
def test_interrupt_sets_stop_flag_of_nested_runner():
    observed_flags = []

    def wait_for_stop_flag(_):
        with TaskRunner(thread_count=0) as runner:
            time.sleep(0.05)
            _thread.interrupt_main()
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not runner.stop_flag[0] and time.monotonic() < deadline:
                time.sleep(0.01)
            observed_flags.append(runner.stop_flag[0])

    with pytest.raises(KeyboardInterrupt):
        map_in_parallel(wait_for_stop_flag, [0], cell_count=0, workers=2)
    assert observed_flags == [1]


def test_error_in_nested_runner_does_not_stop_parent():
    def fail_and_recover(_):
        with pytest.raises(ZeroDivisionError), TaskRunner(thread_count=1) as nested_runner:
            nested_runner.map(lambda number: 1 / number, [0])

    with TaskRunner(thread_count=1) as runner:
        runner.map(fail_and_recover, [0])
        assert runner.stop_flag[0] == 0


@pytest.mark.parametrize(("label", "expected_counts"), [("Comparing", [3]), ("", [])])
def test_progress_bar_counts_tasks_unless_label_is_empty(monkeypatch, label, expected_counts):
    bars = []

    def create_enabled_bar(label):
        bars.append(parallel.tqdm(desc=label, disable=False))
        return bars[-1]

    monkeypatch.setattr(parallel, "create_progress_bar", create_enabled_bar)
    map_in_parallel(abs, range(3), label=label, cell_count=0, workers=2)
    assert [bar.n for bar in bars] == [bar.total for bar in bars] == expected_counts
