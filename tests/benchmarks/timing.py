"""What the benchmarks share. Each bench_*.py module has `measure()`, which yields Figures."""

import time
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    measured: str
    goal: str = ""


def best(work, repeats=5):
    """The least CPU time, in seconds, that `work()` took."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)
