"""Compiling kernels, and running them on threads."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache as memoize
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from . import cache

Function = TypeVar("Function", bound=Callable[..., object])
Item = TypeVar("Item")
Result = TypeVar("Result")

f32: Any = np.float32  # around a constant, it keeps a kernel's arithmetic from widening to 64 bits

# All of fastmath but the promise of finite values: a diverged run has to show as one.
FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


@memoize
def _compiled_folder(package: Path) -> str:
    """numba misses edits to a callee in another file, so the folder is named after all neighbours."""
    home = cache.DEFAULT_ROOT if os.access(Path.home(), os.W_OK) else cache.root()
    sources = [cache.checksum(file) for file in sorted(package.glob("*.py"))]
    return str(Path(os.environ.get("NUMBA_CACHE_DIR") or home / "compiled") / cache.key(sources))


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL."""
    before = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    folder = _compiled_folder(Path(function.__code__.co_filename).parent)
    numba.config.CACHE_DIR = folder  # type: ignore[attr-defined]
    try:
        compiler = numba.njit(nogil=True, cache=True, fastmath=FAST_MATH, error_model="numpy")
        return cast(Function, compiler(function))
    finally:
        numba.config.CACHE_DIR = before  # type: ignore[attr-defined]


def in_threads(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> list[Result]:
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def map_ahead(work: Callable[[Item], Result], items: Iterable[Item], threads: int) -> Iterator[Result]:
    """`map` on threads, in order, reading no further into `items` than it has to."""
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > threads:
                yield running.popleft().result()
        yield from (future.result() for future in running)
