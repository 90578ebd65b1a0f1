"""Compiling kernels, and keeping their machine code on disk."""

import hashlib
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache as memoize
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

from ..io import cache

Function = TypeVar("Function", bound=Callable[..., object])

f32: Any = np.float32  # around a constant, it keeps a kernel's arithmetic from widening to 64 bits
unsigned: Any = np.uint64  # around an index, it spares the test for a negative one

# All of fastmath but the promise of finite values: a diverged run has to show as one.
FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}

PACKAGES = "harness", "harness.methods", "harness.tasks"  # in a checkout, each has a folder of its own
IMPORTS_A_COMPILER = re.compile(rb"\n *(?:from|import) [^\n]*\b(?:jit|numba|llvmlite)\b")
DIGEST_BYTES = hashlib.sha256().digest_size


def kernel(function: Function) -> Function:
    """Compile on first use, keep the machine code on disk, and release the GIL."""
    dispatcher: Any = numba.njit(nogil=True, fastmath=FAST_MATH, error_model="numpy")(function)
    dispatcher._cache = _KernelCache(function)  # `cache=True` would put numba's own here
    return cast(Function, dispatcher)


def inlined(function: Function) -> Function:
    """A part of a kernel, compiled into each caller. Called from Python, it runs as Python.

    It may neither make nor return an array. In exchange it keeps no counts of references, whose atomic
    instructions are slow in a tight loop, and far slower when threads share the arrays.
    """
    return register_jitable(forceinline=True, fastmath=FAST_MATH, error_model="numpy", _nrt=False)(function)


@inlined
def ceil_div(numerator: int, denominator: int) -> int:
    """For kernels, where fastmath may round a whole quotient of floats up past itself."""
    return (numerator + denominator - 1) // denominator


@memoize
def _compiled_code_checksums() -> list[str]:
    """Of every file of the package that holds compiled code."""
    specs = filter(None, map(find_spec, PACKAGES))
    folders = [Path(folder) for spec in specs for folder in spec.submodule_search_locations or ()]
    files = {file for folder in folders for file in folder.rglob("*.py") if file.is_file()}
    return sorted(cache.checksum(file) for file in files if IMPORTS_A_COMPILER.search(file.read_bytes()))


@memoize
def _cache_folder(source_folder: Path) -> Path:
    """numba misses edits to a callee in another file, so the folder is named after all compiled code.

    The kernel's neighbours count too, for the constants that it takes from them and for plug-ins.
    """
    home = cache.DEFAULT_ROOT if os.access(Path.home(), os.W_OK) else cache.home()
    neighbours = sorted(cache.checksum(file) for file in source_folder.glob("*.py") if file.is_file())
    name = cache.key(_compiled_code_checksums(), neighbours)
    return Path(os.environ.get("NUMBA_CACHE_DIR") or home / "compiled") / name


class _KernelCache(FunctionCache):
    """numba's cache of one function, in our folder and with checked files."""

    def __init__(self, function: Callable[..., object]) -> None:
        config: Any = numba.config
        before = config.CACHE_DIR
        config.CACHE_DIR = str(_cache_folder(Path(function.__code__.co_filename).parent))
        try:
            super().__init__(function)
        finally:
            config.CACHE_DIR = before
        source_stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, source_stamp)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # on a full disk the kernel still runs, and is compiled again next time
            super().save_overload(sig, data)


class _CheckedFiles(IndexDataCacheFile):
    """Each file ends in a digest of itself. One that is damaged counts as missing, and so is rebuilt."""

    @contextmanager
    def _open_for_write(self, filepath: str) -> Iterator[io.BytesIO]:
        buffer = io.BytesIO()
        yield buffer
        content = buffer.getvalue()
        with super()._open_for_write(filepath) as file:
            file.write(content + hashlib.sha256(content).digest())

    def _load_index(self) -> Any:
        return super()._load_index() if _is_intact(self._index_path) else {}

    def _load_data(self, name: str) -> Any:
        return super()._load_data(name) if _is_intact(self._data_path(name)) else None


def _is_intact(path: str) -> bool:
    try:
        content = Path(path).read_bytes()
    except OSError:
        return False
    return hashlib.sha256(content[:-DIGEST_BYTES]).digest() == content[-DIGEST_BYTES:]
