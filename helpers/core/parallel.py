"""Running independent tasks in parallel, with a progress bar and prompt interrupts."""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack
from contextvars import ContextVar
from functools import cache
from threading import Lock
from typing import Self

import numpy as np
from numpy.typing import NDArray
lazy import joblib
lazy from threadpoolctl import ThreadpoolController
lazy from tqdm import tqdm

PROGRESS_BAR_DELAY_SECONDS = 2
POLL_INTERVAL_SECONDS = 0.1
# With a smaller design matrix, tasks mostly wait for the global interpreter lock.
MIN_CELLS_FOR_THREADS = 50_000
# Each thread holds a few copies of the design matrix, so a large one gets fewer threads.
MAX_CONCURRENT_CELLS = 50_000_000

# One byte that compiled code polls. It is nonzero once the work has been cancelled.
type StopFlag = NDArray[np.uint8]

# Set in worker threads, so that cancelling a runner also cancels the runners nested in its tasks.
_parent_stop_flag: ContextVar[StopFlag | None] = ContextVar("parent_stop_flag", default=None)


def create_progress_bar[Item](
    label: str, items: Iterable[Item] | None = None, total: int | None = None
) -> tqdm:
    """Return a progress bar that appears after two seconds and is removed on completion."""
    # JupyterLab shows stderr on a red background, which looks like an error.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(items, label, total, leave=False, file=stream, delay=PROGRESS_BAR_DELAY_SECONDS)


@cache
def _get_threadpool_controller() -> ThreadpoolController:
    return ThreadpoolController()


def limit_blas_threads() -> AbstractContextManager[object]:
    """Limit BLAS to one thread, so that rounding does not depend on the number of workers."""
    return _get_threadpool_controller().limit(limits=1, user_api="blas")


class TaskRunner:
    """A context manager that runs tasks on a thread pool, with BLAS limited to one thread.

    With `thread_count` 0, tasks run in the calling thread. With 1, the calling thread is free to
    handle an interrupt while compiled code runs. Long tasks must poll `stop_flag`.
    Unless `label` is empty, a progress bar shows the `complete_step` calls out of `total_steps`.

    joblib's thread backend is not used because its 10 ms polling interval slows down small fits.
    """

    def __init__(self, thread_count: int, label: str = "", total_steps: int = 0) -> None:
        self.total_steps = total_steps
        self._thread_count, self._label = thread_count, label
        parent_flag = _parent_stop_flag.get()
        self._owns_stop_flag = parent_flag is None
        self.stop_flag: StopFlag = np.zeros(1, np.uint8) if parent_flag is None else parent_flag
        self._completed_steps, self._step_lock = 0, Lock()
        self._executor: ThreadPoolExecutor | None = None
        self._progress_bar: tqdm | None = None
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        self._resources.enter_context(limit_blas_threads())
        if self._thread_count:
            self._executor = ThreadPoolExecutor(
                self._thread_count, initializer=_parent_stop_flag.set, initargs=(self.stop_flag,)
            )
            self._resources.callback(self._executor.shutdown, cancel_futures=True)
        if self._label:
            self._progress_bar = self._resources.enter_context(create_progress_bar(self._label))
        return self

    def __exit__(self, exception_type: type[BaseException] | None, *_: object) -> None:
        if exception_type is not None and self._owns_stop_flag:
            self.stop_flag[0] = 1
        self._resources.close()

    def map[Item, Result](
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """Return `task(item)` for each item in order, or raise the first item's exception."""
        if self._executor is not None:
            futures = [self._executor.submit(task, item) for item in items]
            return [self._wait_for_result(future) for future in futures]
        results = []
        for item in items:
            results.append(task(item))
            self._update_progress_bar()
        return results

    def complete_step(self) -> None:
        """Count one step as done. Any thread may call this."""
        with self._step_lock:
            self._completed_steps += 1

    def _wait_for_result[Result](self, future: Future[Result]) -> Result:
        # On Windows, a wait without a timeout cannot be interrupted.
        while wait([future], timeout=POLL_INTERVAL_SECONDS).not_done:
            self._update_progress_bar()
        self._update_progress_bar()
        return future.result()

    def _update_progress_bar(self) -> None:
        if self._progress_bar is not None:
            self._progress_bar.total = self.total_steps
            self._progress_bar.update(self._completed_steps - self._progress_bar.n)


def map_in_parallel[Item, Result](
    task: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    label: str = "",
    cell_count: int,
    workers: int | None,
) -> list[Result]:
    """Return `task(item)` for each item, in order. The results do not depend on `workers`.

    Tasks run on threads or, inside `joblib.parallel_config`, on its backend, such as Dask.

    Parameters
    ----------
    task : callable
        Called once for each item, with BLAS limited to one thread.
    items : iterable
        The arguments of the calls.
    label : str, optional
        The progress bar's label. If it is empty, no bar is shown.
    cell_count : int
        The size of the design matrix that a task works on, which sets the default `workers`.
    workers : int or None
        The number of concurrent tasks. With 1, they run in the calling thread.

    Returns
    -------
    list
        One result for each item.
    """
    items = list(items)
    if workers != 1:
        workers = workers or _choose_worker_count(cell_count)
        backend, _ = joblib.parallel.get_active_backend(prefer="threads")
        if not isinstance(backend, joblib.parallel.ThreadingBackend):
            return _map_on_joblib_backend(task, items, label, workers)
        workers = joblib.effective_n_jobs(workers)

    with TaskRunner(0 if workers == 1 else workers, label, len(items)) as runner:

        def run_and_count(item: Item) -> Result:
            result = task(item)
            runner.complete_step()
            return result

        return runner.map(run_and_count, items)


def _choose_worker_count(cell_count: int) -> int:
    """Return joblib's `n_jobs`, where -1 means every worker of the backend."""
    backend, configured_count = joblib.parallel.get_active_backend()
    if configured_count:
        return configured_count
    if backend.default_n_jobs == -1:  # a cluster
        return -1
    if cell_count < MIN_CELLS_FOR_THREADS:
        return 1
    return max(min(joblib.cpu_count(), MAX_CONCURRENT_CELLS // cell_count), 1)


def _map_on_joblib_backend[Item, Result](
    task: Callable[[Item], Result], items: list[Item], label: str, workers: int
) -> list[Result]:
    calls = (joblib.delayed(_call_with_one_blas_thread)(task, item) for item in items)
    with limit_blas_threads():
        results = joblib.Parallel(workers, return_as="generator")(calls)
        return list(create_progress_bar(label, results, len(items)) if label else results)


def _call_with_one_blas_thread[Item, Result](task: Callable[[Item], Result], item: Item) -> Result:
    with limit_blas_threads():
        return task(item)
