"""Execution of submissions that lack outputs. Time and memory are limited, without isolation."""

import asyncio
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any, Self

import psutil
from joblib import Parallel, delayed
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from ..core.parallel import create_progress_bar
from ..course import create_kernel_manager
from ..practice import ANSWER_MIME_TYPE, read_records
from . import statuses
from .source import has_answer, has_check_call
from .submissions import CodeCell, Submission

MAX_CONCURRENT_KERNELS = 4
POLL_INTERVAL_SECONDS = 0.05
# Every process that a notebook starts inherits this variable, even if it detaches.
RUN_ID_VARIABLE = "SHRINKLAB_RERUN"


class RecordOnlyClient(NotebookClient):
    """Discards every output except recorded answers, so that printing cannot exhaust memory."""

    def process_message(
        self, msg: dict[str, Any], cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        if msg["msg_type"] == "status" or ANSWER_MIME_TYPE in msg["content"].get("data", {}):
            return super().process_message(msg, cell, cell_index)
        if msg["content"].get("ename") == "KeyboardInterrupt":
            cell.metadata.interrupted = True
        return None


class ProcessMonitor:
    """Kills the processes started with `environment` when they exceed a limit, and on exit."""

    def __init__(self, time_limit: float, memory_limit: float) -> None:
        self._time_limit, self._memory_limit = time_limit, memory_limit
        self._run_id = secrets.token_hex(8)
        self.environment = os.environ | {RUN_ID_VARIABLE: self._run_id}
        self.stop_reason: str | None = None
        self._preexisting_processes = set(psutil.process_iter())
        self._monitored_processes: set[psutil.Process] = set()
        self._exit_event = Event()
        self._thread = Thread(target=self._enforce_limits, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._exit_event.set()
        self._thread.join()
        self._kill_processes()

    def _enforce_limits(self) -> None:
        deadline = time.monotonic() + self._time_limit
        while not self._exit_event.wait(POLL_INTERVAL_SECONDS):
            if self.stop_reason:
                self._kill_processes()
            elif sum(map(_get_memory_bytes, self._list_processes())) > self._memory_limit * 1e6:
                self.stop_reason = f"it passed the memory limit of {self._memory_limit:g} MB"
                self._kill_processes()
            elif time.monotonic() > deadline:
                self.stop_reason = f"it passed the time limit of {self._time_limit:g} seconds"

    def _list_processes(self) -> list[psutil.Process]:
        monitored_processes = self._monitored_processes
        for process in (
            set(psutil.process_iter()) - self._preexisting_processes - monitored_processes
        ):
            with suppress(psutil.Error):
                has_run_id = process.environ().get(RUN_ID_VARIABLE) == self._run_id
                if has_run_id or process.parent() in monitored_processes:
                    monitored_processes.add(process)
        return [process for process in monitored_processes if process.is_running()]

    def _kill_processes(self) -> None:
        for process in self._list_processes():
            with suppress(psutil.Error):
                process.kill()


def execute_submissions(
    submissions: Iterable[Submission], time_limit: float, memory_limit: float
) -> Iterator[Submission]:
    """Execute several at a time, each within `time_limit` seconds and `memory_limit` MB."""
    worker_count = min(MAX_CONCURRENT_KERNELS, os.cpu_count() or 1)
    pool = Parallel(worker_count, backend="threading", return_as="generator")
    tasks = (
        delayed(_execute_submission)(submission, time_limit, memory_limit)
        for submission in submissions
    )
    return iter(create_progress_bar("Running notebooks", pool(tasks)))


def _execute_submission(
    submission: Submission, time_limit: float, memory_limit: float
) -> Submission:
    """Add the records that execution produces. A saved answer is never replaced."""
    has_no_records = submission.cells and not submission.records
    if not has_no_records and not any(map(_has_unrecorded_answer, submission.cells)):
        return submission
    notebook = new_notebook(cells=[new_code_cell(cell.source) for cell in submission.cells])
    if stop_reason := _execute_notebook(notebook, time_limit, memory_limit):
        submission.statuses.append(statuses.STOPPED.format(reason=stop_reason))
    answered_exercise_ids = {
        record.exercise for record in submission.records if not record.is_blank
    }
    new_records, _ = read_records(notebook)
    submission.records += [
        record for record in new_records if record.exercise not in answered_exercise_ids
    ]
    return submission


def _has_unrecorded_answer(cell: CodeCell) -> bool:
    if cell.records:
        return all(record.is_blank for record in cell.records) and has_answer(cell.source)
    return has_check_call(cell.source) and not cell.has_outputs


def _execute_notebook(notebook: NotebookNode, time_limit: float, memory_limit: float) -> str | None:
    """Execute `notebook` in place, and return the reason if it was interrupted or killed."""
    # One cell may use half of the time, which leaves the rest for the answers after it.
    cell_timeout = max(1, round(time_limit / 2))
    client = RecordOnlyClient(
        notebook,
        create_kernel_manager(),
        allow_errors=True,
        timeout=cell_timeout,
        interrupt_on_timeout=True,
        shutdown_kernel="immediate",
        store_widget_state=False,
    )
    client.log.disabled = True
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as working_directory,
        ProcessMonitor(time_limit, memory_limit) as monitor,
    ):
        execution = client.async_execute(
            cwd=Path(working_directory),
            env=monitor.environment,
            stdout=DEVNULL,
            stderr=DEVNULL,
            cleanup_kc=True,
        )
        try:
            # `client.execute` would leave this thread's event loop open, and zmq warns of
            # Windows' default loop.
            asyncio.run(execution, loop_factory=asyncio.SelectorEventLoop)
        except DeadKernelError, RuntimeError, TimeoutError:
            return monitor.stop_reason or "its kernel died"
    if any(cell.metadata.get("interrupted") for cell in notebook.cells):
        return monitor.stop_reason or f"a cell was interrupted after {cell_timeout} seconds"
    return monitor.stop_reason


def _get_memory_bytes(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0
