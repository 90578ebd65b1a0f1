"""Compiling kernels."""

import os
from collections.abc import Callable
from functools import cache as memoize
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np

from ..io import cache

Function = TypeVar("Function", bound=Callable[..., object])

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
