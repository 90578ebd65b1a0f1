"""Finding the vectors in a zip archive, among the notes and licences that come with them."""

import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from ..errors import InputError
from ..io.files import COMPRESSIONS
from . import kinds, layouts

LISTED = 12  # names in a message


def is_member(archive: zipfile.ZipFile, choice: str) -> bool:
    """Whether a choice is meant as a file's name, as against a language or a tag."""
    return "." in choice or any(choice in (name, PurePosixPath(name).name) for name in archive.namelist())


def choose(path: Path, archive: zipfile.ZipFile, wanted: Sequence[str]) -> tuple[str, list[str]]:
    """The member to read, and a note where there was a choice."""
    sizes = {member.filename: member.file_size for member in archive.infolist() if _is_visible(member)}
    if "[Content_Types].xml" in sizes:
        raise InputError(f"{path}: not a file of vectors, but a workbook or a document. Save it as CSV")
    if wanted:
        found = [name for name in sizes if name == wanted[0]]
        found = found or [name for name in sizes if PurePosixPath(name).name == wanted[0]]
        if not found:
            raise InputError(f"{path} holds no {wanted[0]}, only {_listed(list(sizes))}")
    elif len(sizes) == 1:
        found = list(sizes)
    else:
        found = [name for name in sizes if _holds_vectors(path, archive, name)]
    if not found:
        raise InputError(f"{path} holds no file of vectors with their words: {_listed(list(sizes))}")
    if len(found) == 1:
        return found[0], []
    # One model in two formats, as in NLPL's model.bin and model.txt.
    stems = {name.removesuffix(".bin").removesuffix(".txt").removesuffix(".vec") for name in found}
    if len(stems) == 1:
        smallest = min(found, key=sizes.__getitem__)
        return smallest, [f"Of {_listed(found)} in {path.name}, {smallest} is read."]
    raise InputError(
        f"{path} holds several files of vectors: {_listed(found)}. Name one, as in {path.name}#{found[0]}"
    )


@contextmanager
def open_member(path: Path, archive: zipfile.ZipFile, name: str) -> Iterator[IO[bytes]]:
    from smart_open.compression import compression_wrapper

    try:
        member = archive.open(name)
    except RuntimeError as error:  # a password, or a compression that Python lacks
        raise InputError(f"{path}: cannot open {name} ({error}). Unpack it first") from None
    with member:
        start = member.read(8)
        member.seek(0)
        kind = next((kind for magic, kind in COMPRESSIONS.items() if start.startswith(magic)), None)
        yield compression_wrapper(member, "rb", kind, filename=name) if kind else member


def _is_visible(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename)
    return not (member.is_dir() or name.name.startswith(".") or "__MACOSX" in name.parts)


def _holds_vectors(path: Path, archive: zipfile.ZipFile, name: str) -> bool:
    with open_member(path, archive, name) as file:
        start = kinds.first_bytes(file)
    try:
        kind = kinds.kind_of(path, start)
        return layouts.has_vectors(start) if kind == "rows" else kind in ("native", "fasttext")
    except InputError:
        return False


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
    return ", ".join(names[:LISTED]) + more or "it is empty"
