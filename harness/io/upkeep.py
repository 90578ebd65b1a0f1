"""Measuring and emptying the cache. HARNESS_CACHE may be the user's folder, so only ours is touched."""

import shutil
import time
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from . import cache, sources
from .outputs import CACHE_ENTRY

KINDS = ("corpora", "cooccurrences", "embeddings", "scores", "vectors", "inputs", "lexicons", "scratch")
DAY = 24 * 3600


def entries(kind: str) -> list[Path]:
    paths = (cache.home() / kind).glob("*")
    return [path for path in paths if CACHE_ENTRY.fullmatch(path.name) and path.suffix != ".lock"]


def downloaded() -> list[Path]:
    paths = (sources.downloads() / name for name in sources.catalogue())
    return [path for path in paths if path.exists()]


def size_of(paths: Iterable[Path]) -> int:
    files = (file for path in paths for file in (path.rglob("*") if path.is_dir() else [path]))
    return sum(file.stat().st_size for file in files if file.is_file())


def prune(days: float) -> int:
    """Remove what is damaged, or has not been used for so many days. Returns the bytes freed."""
    oldest = time.time() - days * DAY

    def is_useless(path: Path) -> bool:
        return path.stat().st_mtime < oldest or (path.is_dir() and not cache.is_whole(path))

    return _remove([path for kind in KINDS for path in entries(kind) if is_useless(path)])


def clear(downloads: bool) -> int:
    """Remove all that was computed, and the downloads if asked. Returns the bytes freed."""
    freed = _remove([path for kind in KINDS for path in entries(kind)])
    if downloads:
        freed += size_of(downloaded())
        for path in downloaded():
            path.unlink()
    return freed


def _remove(paths: Iterable[Path]) -> int:
    freed = 0
    for path in paths:
        try:
            with FileLock(path.with_suffix(".lock"), timeout=0):
                freed += size_of([path])
                if path.is_dir():
                    shutil.rmtree(path, ignore_errors=True)
                else:
                    path.unlink(missing_ok=True)
        except Timeout:  # a running command is building it
            continue
    return freed
