"""Opening the files that users bring: compressed or not, in the encoding they were saved in."""

import io
import lzma
import math
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO

from ..errors import InputError

SAMPLE_BYTES = 1 << 20
COMPRESSIONS = {b"\x1f\x8b": ".gz", b"BZh91AY": ".bz2", b"\xfd7zXZ": ".xz"}


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    from smart_open.compression import compression_wrapper

    try:
        with path.open("rb") as raw:
            start = raw.peek(8)
            kind = next((kind for magic, kind in COMPRESSIONS.items() if start.startswith(magic)), None)
            yield compression_wrapper(raw, "rb", kind or "infer_from_extension", filename=path.name)
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: the compressed data is damaged or cut short ({error})") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror or error}") from None


def encoding_of(sample: bytes, path: Path) -> str:
    from charset_normalizer import from_bytes

    # Valid Unicode counts however odd it looks. Windows-1252 decodes nearly anything, so it must read well.
    unicode = from_bytes(
        sample, cp_isolation=["utf_8", "utf_16"], threshold=math.inf, preemptive_behaviour=False
    )
    match = (unicode or from_bytes(sample, cp_isolation=["cp1252"], preemptive_behaviour=False)).best()
    if match is None:
        raise InputError(f"{path}: not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return match.encoding


def read_text(path: Path, limit: int = 2 << 30) -> str:
    """The whole file, with newlines as \\n."""
    with open_bytes(path) as file:
        # Only a compressed file has to be read to learn its size.
        blocks = [] if path.stat().st_size > limit else list(islice(_blocks(file), limit >> 20))
        if file.read(1):
            raise InputError(f"{path}: larger than the limit of {limit >> 20} MB for this kind of file")
    content = b"".join(blocks)
    del blocks
    return io.TextIOWrapper(io.BytesIO(content), encoding_of(content, path)).read().removeprefix("\ufeff")


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(1 << 20), b"")
