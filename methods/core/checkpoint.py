"""A training checkpoint: the bytes of some arrays, one after another, and then their CRC-32."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

from harness.embedding import Array
from harness.errors import HarnessError
from harness.io import cache
from harness.runtime.terminal import say

BLOCK_BYTES = 1 << 22


def save(path: Path, arrays: Sequence[Array]) -> None:
    try:
        with cache.atomic(path) as draft, draft.open("wb") as file:
            checksum = 0
            for array in arrays:
                file.write(array.data)
                checksum = zlib.crc32(array.data, checksum)
            file.write(checksum.to_bytes(4))
    except OSError as error:
        advice = "Make room, then run the same command to resume"
        raise HarnessError(f"{path}: cannot save the checkpoint: {error.strerror}. {advice}") from None


def restore(path: Path, arrays: Sequence[Array]) -> bool:
    """Fill `arrays` from the checkpoint. If there is none, or it is damaged, they are left as they are."""
    if not path.exists():
        return False
    with path.open("rb") as file:
        if not _is_intact(file, sum(array.nbytes for array in arrays)):
            say(f"{path}: the checkpoint is damaged or cut short, so training starts again.", "yellow")
            return False
        file.seek(0)
        for array in arrays:
            file.readinto(array.data)
    return True


def _is_intact(file: BinaryIO, size: int) -> bool:
    checksum = 0
    for start in range(0, size, BLOCK_BYTES):
        checksum = zlib.crc32(file.read(min(BLOCK_BYTES, size - start)), checksum)
    if file.tell() < size:
        return False
    rest = file.read(5)
    return rest == checksum.to_bytes(4) or not rest  # version 0.2 wrote no checksum
