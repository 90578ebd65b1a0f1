"""The user's input files: where they are, and that what was hashed is what is read."""

import glob
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from . import cache

Stamp = tuple[int, int, int]


def anchor(name: str, folder: Path = Path()) -> str:
    """The absolute form of a path or glob, looked for in `folder` and then here. Other names stay."""
    path = Path(name).expanduser()
    for base in folder.absolute(), Path.cwd():
        try:
            if (base / path).exists():
                return str(base / path)
        except OSError:  # too long for a file's name, or not allowed as one
            return name
        pattern = str(Path(glob.escape(str(base))) / path)
        if any(glob.iglob(pattern, recursive=True)):
            return pattern
    file, _, choice = name.rpartition("#")  # a part of a file of vectors
    return f"{anchor(file, folder)}#{choice}" if file else name


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def refuse_changed(stamps: Mapping[Path, Stamp]) -> None:
    """For files that are too large to copy: call this once they have been read."""
    for path, before in stamps.items():
        if stamp(path) != before:
            raise InputError(f"{path} changed while it was being read. Run the command again.")


class Snapshot(NamedTuple):
    """A copy of a file in the cache, which later edits cannot reach, and which workers can."""

    path: Path
    checksum: str

    @classmethod
    def of(cls, original: Path) -> "Snapshot":
        stamps = {original: stamp(original)}
        checksum = cache.checksum(original)
        name = original.name.lstrip(".")  # readers go by its extension

        def copy(draft: Path) -> None:
            shutil.copyfile(original, draft / name)
            refuse_changed(stamps)

        folder = cache.entry(cache.root() / "inputs" / cache.key(checksum, name), copy)
        return cls(folder / name, checksum)
