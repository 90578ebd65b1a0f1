"""Results of steps, kept on disk under a hash of all that they depend on."""

import hashlib
import json
import os
import shutil
import tempfile
import uuid
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from ..errors import InputError

DEFAULT_ROOT = user_cache_path("embedding-harness")
MANIFEST = ".manifest"
CHECKED_BYTES = 4 << 20  # at each end of a cached file

_scratch: Path | None = None
_passing: ContextVar[Path | None] = ContextVar("passing", default=None)  # each thread has its own


def home() -> Path:
    """The user's cache, which also holds the downloads."""
    return Path(os.environ.get("HARNESS_CACHE") or DEFAULT_ROOT).expanduser().absolute()


def root() -> Path:
    """Where computed results go."""
    return _passing.get() or lasting_root()


def lasting_root() -> Path:
    """Where those go that depend on no corpus."""
    return _scratch or home()


@contextmanager
def temporary() -> Iterator[None]:
    """For a corpus that will not be seen again: what is computed from it is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="harness-", ignore_cleanup_errors=True) as folder:
        before = _passing.set(Path(folder))
        try:
            yield
        finally:
            _passing.reset(before)


@contextmanager
def using(folder: Path) -> Iterator[None]:
    """Keep computed results in `folder` for the while."""
    global _scratch
    before, _scratch = _scratch, folder
    try:
        yield
    finally:
        _scratch = before


def key(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def checksum(path: Path, algorithm: str = "sha256") -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, algorithm).hexdigest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex[:8]}.{path.name}")
    try:
        yield draft
        _flush(draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def _manifest(folder: Path) -> bytes:
    """Each file's size and a checksum of its ends, which show a cut or a lost file at little cost."""
    found = {}
    for path in sorted(folder.iterdir()):
        if not path.name.startswith("."):
            size = path.stat().st_size
            with path.open("rb") as file:
                start = file.read(CHECKED_BYTES)
                file.seek(max(len(start), size - CHECKED_BYTES))
                found[path.name] = size, zlib.crc32(file.read(), zlib.crc32(start))
    return json.dumps(found).encode()


def is_whole(folder: Path) -> bool:
    try:
        return (folder / MANIFEST).read_bytes() == _manifest(folder)
    except OSError:
        return False


def discard(folder: Path) -> None:
    """Have the next `entry` build it again."""
    (folder / MANIFEST).unlink(missing_ok=True)


def entry(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, which `build` fills if it is missing or damaged. Only one process builds it."""
    if is_whole(folder):
        with suppress(OSError):  # the time of last use only guides pruning
            os.utime(folder)
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not is_whole(folder):
            _build_entry(folder, build)
    return folder


def _build_entry(folder: Path, build: Callable[[Path], object]) -> None:
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)  # left by a killed process
    draft.mkdir()
    try:
        build(draft)
        (draft / MANIFEST).write_bytes(_manifest(draft))
        for file in draft.iterdir():
            _flush(file)
        shutil.rmtree(folder, ignore_errors=True)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remember(kind: str, name: str, compute: Callable[[], Any], lasting: bool = False) -> Any:
    """The JSON value that `compute` gives, computed once."""
    place = (lasting_root() if lasting else root()) / kind / name
    folder = entry(place, lambda draft: (draft / "value").write_text(json.dumps(compute())))
    return json.loads((folder / "value").read_text())
