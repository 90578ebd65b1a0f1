"""What the benchmarks share: timing in this process and in a new one, and printing rows."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

from harness.io.files import open_bytes

THREADS = 2


class Usage(NamedTuple):
    seconds: float
    resident_mb: float
    private_mb: float
    output: bytes


def timed(work, repeats=1):
    """The best time, and the result."""
    best = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def process(*words):
    """Run Python with these arguments."""
    start, resident, private = time.perf_counter(), 0, 0
    with tempfile.TemporaryFile() as log, tempfile.TemporaryFile() as output:
        child = psutil.Popen([sys.executable, "-P", *map(str, words)], stdout=output, stderr=log)
        while child.poll() is None:
            memory = child.memory_info()
            resident, private = (
                max(resident, memory.rss),
                max(private, memory.rss - getattr(memory, "shared", 0)),
            )
            time.sleep(0.02)
        if child.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read().decode())
        output.seek(0)
        return Usage(time.perf_counter() - start, resident / 1e6, private / 1e6, output.read())


def command(*words):
    return process("-m", "harness", *words)


@contextmanager
def scratch():
    """A folder with an empty cache in it, so that nothing is reused."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HARNESS_CACHE"] = str(Path(folder) / "cache")
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)


def unpacked(corpus, folder, times=1):
    with (path := folder / f"text{times}").open("wb") as out:
        for _ in range(times):
            with open_bytes(Path(corpus)) as file:
                shutil.copyfileobj(file, out)
    return path


def row(step, seconds, peer="", peer_seconds=None, remark=""):
    compared = f"{peer}: {peer_seconds:.3g} s | {peer_seconds / seconds:.1f}x" if peer_seconds else " | "
    print(f"| {step} | {seconds:.3g} s | {compared} | {remark} |", flush=True)
