"""Concepts: named groups of words, from a thesaurus or from a file."""

import re
import unicodedata
import zlib
from dataclasses import dataclass, field
from functools import cache as memoize
from pathlib import Path
from typing import Literal

from ..errors import InputError, unknown
from ..io import cache, sources
from ..io.tables import TableRow, is_title, read_rows
from ..runtime.terminal import say
from ..tokens.vocabulary import Vocabulary
from . import roget, trees, wordnet

VERSION = 2
BUILT_IN = {"wordnet": wordnet.FILE, "roget": roget.FILE, "starter": "bundled:concepts.tsv"}
OPPOSITE = "<->"
NAME_HEADER = re.compile(r"name|concept|category|label|group|topic", re.I)
WORD_HEADER = re.compile(r"(word|member|term|example)s?[ _]?\d*", re.I)

Holdout = bool | Literal["validation"]


def is_held_out(word: str) -> bool:
    return zlib.crc32(word.encode()) % 5 == 0


def is_validation(word: str) -> bool:
    """A fifth of the words that are not held out. Tuning hides them, and measures recall on them."""
    return not is_held_out(word) and zlib.crc32(word.encode()) // 5 % 5 == 0


def may_teach(word: str, holdout: Holdout) -> bool:
    return not holdout or not (is_held_out(word) or (holdout == "validation" and is_validation(word)))


@dataclass
class Lexicon:
    groups: dict[str, list[str]]
    opposites: list[tuple[str, str]] = field(default_factory=list)  # positive pole first


def file_of(source: str) -> str | Path:
    if source in BUILT_IN:
        return BUILT_IN[source]
    if not (path := Path(source).expanduser()).exists() and source.isalpha():
        raise unknown("lexicon or file", source, BUILT_IN)
    return path


def load(source: str, vocabulary: Vocabulary, count: int) -> Lexicon:
    """Concepts in the vocabulary's own spellings. A built-in lexicon gives at most `count` of them."""
    path = sources.fetch(file_of(source))
    if source in ("wordnet", "roget"):
        name = cache.key(source, cache.checksum(path), list(vocabulary), count, VERSION)
        lexicon, groups = (
            Lexicon({}),
            cache.remember("lexicons", name, lambda: _extract(source, path, vocabulary, count)),
        )
    else:
        lexicon = read_file(path)
        groups = {name: vocabulary.known(words) for name, words in lexicon.groups.items()}
    found = [(name, [vocabulary[row] for row in rows]) for name, rows in groups.items() if len(rows)]
    return Lexicon(dict(found[:count] if source in BUILT_IN else found), lexicon.opposites)


def _extract(source: str, path: Path, vocabulary: Vocabulary, count: int) -> trees.Groups:
    read = wordnet.read_tree if source == "wordnet" else roget.read_tree
    name = cache.key(cache.checksum(path), VERSION)
    nodes = cache.remember("lexicons", name, lambda: read(path), lasting=True)
    tree = [trees.Node(*node) for node in nodes]
    if source == "roget" and count <= 300:
        return trees.most_common(tree, vocabulary, count, smallest=36, largest=452)
    return trees.split_largest(tree, vocabulary, count, smallest=25 if count <= 300 else 15)


def _name_then_words(rows: list[TableRow]) -> list[TableRow]:
    """Where a header names the columns, put them in that order and drop the others, such as row numbers."""
    start, header = next(
        ((i, row.cells) for i, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), (0, [])
    )
    names = [place for place, cell in enumerate(header) if NAME_HEADER.fullmatch(cell)]
    words = [place for place, cell in enumerate(header) if WORD_HEADER.fullmatch(cell)]
    first = int(bool(header) and header[0].lower() in ("", "id", "index"))
    if {*names[:1], *words[:1]} != {first, first + 1}:  # a concept may well hold such words further on
        return rows
    places, named = [names[0], *words], max(place for place, cell in enumerate(header) if cell) + 1
    return [
        TableRow(line, [cells[place] if place < len(cells) else "" for place in places] + cells[named:])
        for line, cells in rows[start + 1 :]
        if cells != header
    ]


def _split_typed(rows: list[TableRow], path: Path) -> list[TableRow]:
    """Among rows that have a separator, one that was typed with spaces is a concept too."""
    separated = [row for row in rows if any(row.cells[1:])]
    if not separated:
        return rows
    result = []
    for row in rows:
        text = row.cells[0]
        if any(row.cells[1:]) or OPPOSITE in text:
            result.append(row)
        elif text.startswith("#"):
            continue
        elif not is_title(row, separated):
            # A colon or a wide gap ends a name of several words.
            gap = r":\s+|\s{2,}"
            cells = re.split(gap if re.search(gap, text) else r"\s", text, maxsplit=1)
            if result or not (NAME_HEADER.fullmatch(cells[0]) and WORD_HEADER.fullmatch(cells[1])):
                result.append(TableRow(row.line, cells))
        elif result:
            result.append(row)
        elif " " in text:
            _say_once(f"{path}, line {row.line}: taken for a title. A concept has a tab after its name.")
    return result


@memoize
def _say_once(message: str) -> None:
    say(message, "yellow")


def read_file(path: Path) -> Lexicon:
    """One `name<TAB>word word ...` line a concept, and a `good <-> bad` line for each pair of opposites."""
    lexicon, pins = Lexicon({}), []
    rows = read_rows(path, ",;\t")
    for row in _split_typed(_name_then_words(rows), path):
        name, words = (
            row.cells[0],
            re.findall(r"[^\s,;]+", unicodedata.normalize("NFC", " ".join(row.cells[1:]))),
        )
        if OPPOSITE in (line := " ".join(row.cells)):
            pins.append((row.line, [side.strip() for side in line.split(OPPOSITE)]))
        elif name and words:
            lexicon.groups.setdefault(name, []).extend(words)
        elif lexicon.groups:  # above the first concept, it is a title
            raise InputError(f"{path}, line {row.line}: expected a name, a tab, then the concept's words")
    if not lexicon.groups:
        raise InputError(f"{path}, line {rows[0].line}: expected a name, a tab, then the concept's words")

    spelled = {name.lower(): name for name in lexicon.groups}
    for line_number, sides in pins:
        place = f"{path}, line {line_number}"
        for side in sides:
            if side.lower() not in spelled:
                raise InputError(f"{place}: {unknown('concept', side, lexicon.groups)}")
        names = [spelled[side.lower()] for side in sides]
        if (
            len(set(names)) != 2
            or len(names) != 2
            or any(set(names) & set(pair) for pair in lexicon.opposites)
        ):
            raise InputError(f"{place}: a concept can have just one opposite")
        if shared := set(lexicon.groups[names[0]]) & set(lexicon.groups[names[1]]):
            raise InputError(f"{place}: these opposites share the word {min(shared)!r}")
        lexicon.opposites.append((names[0], names[1]))
    return lexicon
