"""Telling from its first bytes what a file that was given as vectors is."""

import codecs
import re
import struct
from pathlib import Path
from typing import IO, Literal

from ..errors import InputError
from . import fasttext, native
from .word2vec import LONGEST_LINE

Kind = Literal["zip", "native", "fasttext", "pickle", "rows"]
ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
PICKLE_MAGIC = b"\x80"
UNPACK = "Unpack it first"
EXPORT = "Save the vectors with their words, as word2vec text or CSV"
# A word can be `<html>` or `{`, so each pattern reaches further than a row of vectors could match.
STAND_INS = {
    rb"version https://git-lfs\.": "a Git LFS pointer, which stands in for the file. Run `git lfs pull`",
    rb"(?is)\s*<(!doctype html|!--|\?xml|html|head|body)(?![^\s,;]*([\s,;]+[-+]?\d*[.,]\d+){2})[\s>]": (
        "a web page, saved in place of the download. Download it again"
    ),
}
OTHER_FORMATS = {
    rb'\s*(\{\s*"[^"\n]*"\s*:|\[\s*[\[{])': f"JSON. {EXPORT}",
    rb"\x93NUMPY": f"a NumPy array, which has no words. {EXPORT}",
    rb"\x89HDF\r\n": f"an HDF5 file. {EXPORT}",
    rb"PAR1\x15": f"a Parquet file. {EXPORT}",
    rb'(?s).{4}\0{4}\{"': "a safetensors file. hf:FOLDER reads a Hugging Face model",
    rb"(?s).{257}ustar(\x0000|  \0)": f"a tar archive. {UNPACK}",
    rb"7z\xbc\xaf": f"a 7z archive. {UNPACK}",
    rb"Rar!\x1a\x07": f"a RAR archive. {UNPACK}",
    rb"\x28\xb5\x2f\xfd": f"compressed with Zstandard. {UNPACK}",
    rb"\xff\xfe\0\0|\0\0\xfe\xff": "text in UTF-32. Save it as UTF-8",
}


def first_bytes(file: IO[bytes]) -> bytes:
    """Enough to tell the kind and the layout. The file is left at its start."""
    start = file.read(1 << 18) + file.readline(LONGEST_LINE)
    file.seek(0)
    return start


def refuse_stand_in(path: Path) -> None:
    """Refuse what a failed download or clone leaves in a file's place, even under a name such as `.gz`."""
    with path.open("rb") as file:
        start = file.read(1024)
    _refuse(STAND_INS, path, start)


def _refuse(signatures: dict[bytes, str], path: Path, start: bytes) -> None:
    for pattern, what in signatures.items():
        if re.match(pattern, start.removeprefix(codecs.BOM_UTF8)):
            raise InputError(f"{path}: not a file of vectors, but {what}")


def kind_of(path: Path, start: bytes) -> Kind:
    """`rows` is whatever else may hold a word and its numbers a row, as text or in binary."""
    if start.startswith(native.MAGIC):
        return "native"
    if start.startswith(ZIP_MAGICS):
        return "zip"
    if start.startswith(fasttext.MAGIC):
        return "fasttext"
    _refuse(STAND_INS | OTHER_FORMATS, path, start)
    # fastText's first releases start with the dimension and the window, two small numbers.
    if len(start) >= 8 and all(0 < value < 1 << 16 for value in struct.unpack_from("<2i", start)):
        return "fasttext"
    return "pickle" if start.startswith(PICKLE_MAGIC) else "rows"
