import psutil
import pytest

from tests.classroom.factories import (
    CORRECT_CODE,
    create_unexecuted_notebook,
    edit_answer_cell,
    get_blank_answer,
)


def find_running_processes(pids):
    processes = [psutil.Process(pid) for pid in pids if psutil.pid_exists(pid)]
    return [process for process in processes if process.status() != psutil.STATUS_ZOMBIE]


def test_rerun_counts_answer_typed_after_blank_run(classroom):
    notebook = edit_answer_cell(
        classroom.create_notebook("a17", {"rmse-two-claims": get_blank_answer}),
        2,
        "answer = 1.5811",
    )
    assert classroom.grade_notebook(notebook, rerun=True) == ("a17", "7", "ok")


def test_rerun_skips_fully_recorded_notebook(classroom):
    notebook = classroom.create_notebook("a17")
    notebook["cells"][1]["source"] += f"\nopen({str(classroom.directory / 'ran')!r}, 'w')"
    assert classroom.grade_notebook(notebook, rerun=True) == ("a17", "7", "ok")
    assert not (classroom.directory / "ran").exists()


@pytest.mark.parametrize(
    "code, score, reason",
    [
        ("while True: time.sleep(0.01); print('again')", "5", "interrupted after 6 seconds"),
        ("signal.signal(2, signal.SIG_IGN)\nwhile True: time.sleep(1)", "1", "time limit"),
        (
            "blocks = []\nfor _ in range(200): blocks.append(b'x' * 10**7)\ntime.sleep(60)",
            "1",
            "memory",
        ),
        ("os._exit(1)", "1", "kernel died"),
    ],
    ids=["endless loop", "ignored interrupt", "excessive memory", "crash"],
)
def test_rerun_enforces_limits_and_leaves_no_process(classroom, code, score, reason):
    pid_file = classroom.directory / "pids"
    setup_code = f"""import os, pathlib, signal, subprocess, sys, time
sleep = [sys.executable, '-c', 'import time; time.sleep(99)']
child = subprocess.Popen(sleep, start_new_session=True)
pathlib.Path({str(pid_file)!r}).write_text(f'{{os.getpid()}} {{child.pid}}')
time.sleep(0.5)"""
    notebook = create_unexecuted_notebook(
        classroom.notebook_path, "a17", CORRECT_CODE | {"rmse-two-claims": f"{setup_code}\n{code}"}
    )
    limits = {"time_limit": 12, "memory_limit": 500}
    # If the kernel is killed, the written answer is never recorded, and counts as skipped.
    max_score = "7" if score == "5" else "15"
    outcome = classroom.grade_notebook(notebook, rerun=True, max_score=max_score, **limits)
    assert outcome == ("a17", score, "stopped", "incomplete")
    assert reason in classroom.read_output("grades.csv")
    assert not find_running_processes(map(int, pid_file.read_text(encoding="utf-8").split()))


def test_rerun_continues_after_errors_in_temporary_directory(classroom, monkeypatch):
    monkeypatch.chdir(classroom.directory)
    failing_code = {"rmse-by-hand": "open('stray_file', 'w').close()\ninput()"}
    notebook = create_unexecuted_notebook(
        classroom.notebook_path, "a17", CORRECT_CODE | failing_code
    )
    assert classroom.grade_notebook(notebook, rerun=True) == ("a17", "6", "incomplete")
    assert not list(classroom.directory.rglob("stray_file"))
