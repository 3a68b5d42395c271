"""How the benchmarks time a call."""

import math
import time


def measure_min_time(function, seconds=2, runs=math.inf):
    """Return the shortest duration of at most `runs` calls that start within `seconds`."""
    durations = []
    while sum(durations) < seconds and len(durations) < runs:
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return min(durations)
