"""Finding a corpus's files."""

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..errors import InputError
from ..io import outputs, sources
from .formats import is_clutter

NAMED = {
    "starter": [
        "gensim:enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2",
        "gensim:lee_background.cor",
    ],
    "text8": ["corpora/text8.gz"],
}


def find_files(names: Sequence[str]) -> list[Path]:
    """The files behind paths, folders, globs and built-in names, each once."""
    files: list[Path] = []
    for name in names:
        files += map(sources.fetch, NAMED[name]) if name in NAMED else _users_files(name)
    distinct: dict[Path, Path] = {}
    for file in files:
        distinct.setdefault(file.resolve(), file.absolute())
    return list(distinct.values())


def names_files(name: str) -> bool:
    return name in NAMED or bool(name and _matches(name))


def _matches(name: str) -> list[Path]:
    path = os.path.expanduser(name)  # unlike Path's, these take any text, however long
    return [Path(path)] if os.path.exists(path) else sorted(map(Path, glob.glob(path, recursive=True)))


def _users_files(name: str) -> list[Path]:
    if not (matches := _matches(name)):
        raise InputError(f"{name}: no such file or folder")
    files = [file for match in matches if not outputs.is_within_output(match) for file in _walk(match)]
    if not files and Path(name).expanduser().is_file():
        raise InputError(f"{name}: vectors or results, not text to train on")
    if not files:
        raise InputError(f"{name}: holds no files of text")
    return files


def _walk(path: Path) -> Iterator[Path]:
    if outputs.is_output(path):
        return
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not is_clutter(child.name):
            yield from _walk(child)
