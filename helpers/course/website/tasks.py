"""Running the slow parts of a build in parallel, with a progress bar."""

from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from multiprocessing import get_context

lazy import joblib

from ...core.parallel import create_progress_bar, limit_blas_threads

# Each process holds its own copy of the scientific libraries.
MAX_PROCESS_COUNT = 4


def run_tasks[Result](label: str, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
    """Return the result of each task, in order. Tasks and results must be picklable.

    They run in processes, because matplotlib holds the global interpreter lock and its settings
    are global. joblib's pool is not used, because it restarts a worker whose memory has grown.
    """
    process_count = min(joblib.cpu_count(), MAX_PROCESS_COUNT)
    with ProcessPoolExecutor(process_count, get_context("spawn")) as executor:
        futures = [executor.submit(_run_task, task) for task in tasks]
        try:
            for future in create_progress_bar(label, as_completed(futures), len(futures)):
                future.result()
        except BaseException:
            executor.terminate_workers()
            raise
    return [future.result() for future in futures]


def _run_task[Result](task: Callable[[], Result]) -> Result:
    with limit_blas_threads():
        return task()
