"""Results of steps, kept on disk under a hash of all that they depend on."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from ..errors import InputError

DEFAULT_ROOT = user_cache_path("embedding-harness")


def root() -> Path:
    return Path(os.environ.get("HARNESS_CACHE") or DEFAULT_ROOT).expanduser().absolute()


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


def entry(folder: Path, build: Callable[[Path], object]) -> Path:
    """Return `folder`, which `build` fills if it is missing. Only one process builds it."""
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            draft = folder.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)  # left by a killed process
            draft.mkdir()
            try:
                build(draft)
                for file in draft.iterdir():
                    _flush(file)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def remember(kind: str, name: str, compute: Callable[[], Any]) -> Any:
    """The JSON value that `compute` gives, computed once."""
    folder = entry(root() / kind / name, lambda draft: (draft / "value").write_text(json.dumps(compute())))
    return json.loads((folder / "value").read_text())
