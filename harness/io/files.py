"""Opening the files that users bring: compressed or not, in the encoding they were saved in."""

import codecs
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..runtime.terminal import say

SAMPLE_BYTES = 1 << 20
COMPRESSIONS = {b"\x1f\x8b": ".gz", b"BZh91AY": ".bz2", b"\xfd7zXZ": ".xz"}
UNREAD_COMPRESSIONS = {
    b"\x28\xb5\x2f\xfd": "zstd",
    b"\x04\x22\x4d\x18": "lz4",
    b"7z\xbc\xaf": "7-Zip",
    b"Rar!\x1a": "RAR",
}
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF32_LE: "UTF-32",  # before UTF-16's, with which it starts
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}
WESTERN = "Windows-1252"
CHANCE_UTF8 = 0.05  # the share of a code page's accents that may spell UTF-8 by chance

# No valid text holds a lone surrogate, whereas it may hold U+FFFD.
UNDECODABLE = "\udfff"
MARK_UNDECODABLE = "harness.mark"
codecs.register_error(MARK_UNDECODABLE, lambda error: (UNDECODABLE, error.end))


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    with naming_failures(str(path)), path.open("rb") as raw:
        yield decompressed(raw, raw.peek(8), path.name)


def decompressed(raw: IO[bytes], start: bytes, name: str) -> IO[bytes]:
    from smart_open.compression import compression_wrapper

    for magic, tool in UNREAD_COMPRESSIONS.items():
        if start.startswith(magic):
            raise OSError(f"compressed with {tool}. Unpack it, or use gzip, bzip2, xz or zip")
    kind = next((kind for magic, kind in COMPRESSIONS.items() if start.startswith(magic)), None)
    if not kind and name.lower().endswith((".zst", ".lz4")):  # smart_open would import a library for it
        return raw
    return compression_wrapper(raw, "rb", kind or "infer_from_extension", filename=name)


@contextmanager
def naming_failures(name: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{name}: the compressed data is damaged or cut short ({error})") from None
    except OSError as error:
        raise InputError(f"{name}: {error.strerror or error}") from None


def marked_encoding(start: bytes) -> str | None:
    return next((name for mark, name in BYTE_ORDER_MARKS.items() if start.startswith(mark)), None)


def assumed_encoding(file: IO[bytes], sample_bytes: int = SAMPLE_BYTES) -> str:
    """UTF-8, or Windows-1252, which the caller must then say that it assumed."""
    file.seek(0)
    sample = file.read(sample_bytes)
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample, final=len(sample) < sample_bytes)
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        # Windows-1252 decodes nearly anything, so it must read well, and must not garble good UTF-8.
        if from_bytes(sample, cp_isolation=["cp1252"], preemptive_behaviour=False) and not _holds_utf8(file):
            return WESTERN
    return "UTF-8"


def is_utf8(file: IO[bytes]) -> bool:
    """Whether it goes beyond ASCII and is valid throughout, as text in another encoding hardly ever is."""
    is_ascii = True
    for piece in _marked_pieces(file, "utf-8"):
        if UNDECODABLE in piece:
            return False
        is_ascii = is_ascii and piece.isascii()
    return not is_ascii


def _holds_utf8(file: IO[bytes]) -> bool:
    good = bad = 0
    for piece in _marked_pieces(file, "utf-8"):
        marks = piece.count(UNDECODABLE)
        good += len(piece) - len(piece.encode("ascii", "ignore")) - marks
        bad += marks
    return good > CHANCE_UTF8 * bad


@contextmanager
def decoded(file: IO[bytes], encoding: str, name: str, advice: str) -> Iterator[IO[str]]:
    """The file's text from its start, with newlines as \\n. A byte that does not fit is refused."""
    try:
        with _text(file, "utf-8-sig" if encoding == "UTF-8" else encoding, "strict") as text:
            yield text
    except UnicodeDecodeError as error:
        line = _first_undecodable_line(file, encoding)
        byte = error.object[error.start]
        raise InputError(f"{name}, line {line}: the byte 0x{byte:02X} is not {encoding}. {advice}") from None
    except UnicodeError as error:  # as for UTF-16 that lacks its byte-order mark
        raise InputError(f"{name}: not {encoding} ({error}). {advice}") from None


@contextmanager
def _text(file: IO[bytes], encoding: str, errors: str) -> Iterator[IO[str]]:
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, errors)
    try:
        yield text
    finally:
        if not file.closed:
            text.detach()  # or it would close the file


def _marked_pieces(file: IO[bytes], encoding: str) -> Iterator[str]:
    with _text(file, encoding, MARK_UNDECODABLE) as text:
        yield from iter(lambda: text.read(SAMPLE_BYTES), "")


def _first_undecodable_line(file: IO[bytes], encoding: str) -> int:
    line = 1
    for piece in _marked_pieces(file, encoding):
        good, bad, _ = piece.partition(UNDECODABLE)
        line += good.count("\n")
        if bad:
            break
    return line


def read_text(path: Path, limit: int = 2 << 30) -> str:
    """The whole file, with newlines as \\n."""
    with open_bytes(path) as file:
        # Only a compressed file has to be read to learn its size.
        blocks = [] if path.stat().st_size > limit else list(islice(_blocks(file), limit >> 20))
        if file.read(1):
            raise InputError(f"{path}: larger than the limit of {limit >> 20} MB for this kind of file")
    content = io.BytesIO(b"".join(blocks))
    del blocks
    encoding = marked_encoding(content.read(4)) or assumed_encoding(content, limit + 1)
    if encoding == WESTERN:
        _say_assumed(path)
    with decoded(content, encoding, str(path), "Save the file as UTF-8.") as text:
        return text.read()


@cache  # a run reads a table several times
def _say_assumed(path: Path) -> None:
    say(f"{path}: not UTF-8, so {WESTERN} is assumed. If that is wrong, save the file as UTF-8.", "yellow")


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(1 << 20), b"")
