"""Finding a corpus's files."""

import glob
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


def _users_files(name: str) -> list[Path]:
    path = Path(name).expanduser()
    matches = [path] if path.exists() else sorted(map(Path, glob.glob(str(path), recursive=True)))
    if not matches:
        raise InputError(f"{name}: no such file or folder")
    files = [file for match in matches if not outputs.is_within_output(match) for file in _walk(match)]
    if not files and path.is_file():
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
