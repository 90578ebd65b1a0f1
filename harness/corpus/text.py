"""Finding a corpus's files and reading their prose."""

import codecs
import glob
import io
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError

from ..errors import InputError
from ..io import outputs, sources
from ..io.files import SAMPLE_BYTES, encoding_of, open_bytes

PIECE = 1 << 19  # characters read at a time, so a line of any length fits in memory
DOC_TAG = re.compile(r'<doc [^\n]{0,2000}?">|</?doc\b[^\n>]{0,2000}>')  # a title may hold a >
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
        if not child.name.startswith("."):
            yield from _walk(child)


def read_prose(path: Path, file: IO[bytes]) -> Iterator[str]:
    """The file's text in pieces, without the markup of Wikipedia dumps and of WikiExtractor."""
    sample = file.read(SAMPLE_BYTES)
    file.seek(0)
    if len(sample) == SAMPLE_BYTES:  # it has to end on a whole character
        wide = sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        sample = (
            sample.decode("utf-16", "ignore").encode("utf-16")
            if wide
            else sample.rstrip(bytes(range(128, 256)))
        )
    encoding = encoding_of(sample, path)
    start = sample[:2000].decode(encoding, "ignore").lstrip("\ufeff \r\n")
    if "\0" in start:
        raise InputError(f"{path}: a binary file, not text")
    text = io.TextIOWrapper(file, "utf-8-sig" if encoding == "utf_8" else encoding)
    try:
        if re.match(r"(<\?xml[^>]*>\s*)?<mediawiki", start):
            yield from _articles(file)
        elif re.match(r'\{".*"text":', start):
            yield from _json_lines(text, path)
        elif start.startswith("<doc "):
            yield from (DOC_TAG.sub(" ", piece + text.readline(PIECE)) for piece in _pieces(text))
        else:
            yield from _pieces(text)
    except UnicodeDecodeError:
        line = _first_undecodable_line(path, encoding)
        raise InputError(f"{path}, line {line}: not {encoding} like the start of the file") from None
    except ParseError as error:
        raise InputError(f"{path}: the Wikipedia dump is not well-formed XML ({error})") from None
    yield "\n"


def _pieces(text: IO[str]) -> Iterator[str]:
    return iter(lambda: text.read(PIECE), "")


def _articles(file: IO[bytes]) -> Iterator[str]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    for title, markup, _ in extract_pages(file, filter_namespaces=("0",)):
        if markup and markup[:9].lower() != "#redirect":
            yield f"{title}\n{filter_wiki(markup)}\n"


def _json_lines(text: IO[str], path: Path) -> Iterator[str]:
    for number, line in enumerate(text, 1):
        try:
            yield json.loads(line)["text"] + "\n" if line.strip() else ""
        except (ValueError, KeyError, TypeError):
            raise InputError(f'{path}, line {number}: not a JSON object with a "text"') from None


def _first_undecodable_line(path: Path, encoding: str) -> int:
    line = 1
    with open_bytes(path) as file:
        for piece in _pieces(io.TextIOWrapper(file, encoding, errors="replace")):
            good, bad, _ = piece.partition("\ufffd")
            line += good.count("\n")
            if bad:
                break
    return line
