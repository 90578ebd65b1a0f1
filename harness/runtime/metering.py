"""Measuring the time and memory of a step."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from .threads import usable_cores


@dataclass
class Usage:
    seconds: float = 0
    peak_mb: float = 0


@contextmanager
def metered(threads: int) -> Iterator[Usage]:
    """Hold BLAS to `threads`, and measure the time and the process's peak resident memory."""
    import psutil
    import scipy.linalg  # noqa: F401  (the limit reaches only libraries that are loaded, and scipy has its own)
    from threadpoolctl import threadpool_limits

    usage = Usage()
    process = psutil.Process()
    done = threading.Event()

    def watch() -> None:
        while True:
            usage.peak_mb = max(usage.peak_mb, process.memory_info().rss / 1e6)
            if done.wait(0.05):
                break

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    start = time.perf_counter()
    try:
        with threadpool_limits(min(threads, usable_cores())):  # BLAS crawls on more threads than cores
            yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        done.set()
        watcher.join()
