"""Execution time of each lesson, in a fresh kernel: `python -m benchmarks.lessons`."""

import subprocess
import tempfile
import time

import nbformat
from nbclient import NotebookClient

from helpers.course import WARM_UP_CODE, create_kernel_manager, list_notebooks


def main():
    exec(WARM_UP_CODE)
    print("| Lesson | Seconds | kB |\n|---|--:|--:|")
    for path in list_notebooks("notebooks"):
        client = NotebookClient(nbformat.read(path, 4), create_kernel_manager())
        with tempfile.TemporaryDirectory() as directory:
            start = time.perf_counter()
            client.execute(cwd=directory, stderr=subprocess.DEVNULL, cleanup_kc=True)
            seconds = time.perf_counter() - start
        print(f"| {path.stem} | {seconds:.1f} | {path.stat().st_size / 1000:.0f} |", flush=True)


if __name__ == "__main__":
    main()
