"""Readers of the word2vec, GloVe and fastText `.vec` formats. Memory follows the data, never the header."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np

from ..embedding import Array
from ..errors import InputError
from ..io.tables import number
from ..runtime.threads import usable_cores

BLOCK = 1 << 23
LONGEST_LINE = 1 << 22  # bytes
MOST_DIMENSIONS = 100_000


def read(path: Path, file: IO[bytes]) -> tuple[list[bytes], Array]:
    start = file.read(1 << 18) + file.readline(LONGEST_LINE)
    file.seek(0)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        start, file = start.decode("utf-16", "ignore").encode(), codecs.EncodedFile(file, "utf-8", "utf-16")
    if b"\r" in start and b"\n" not in start:
        raise InputError(f"{path}, line 1: its lines end in a bare carriage return. Save it with newlines")
    lead = re.match(rb"(?:\xef\xbb\xbf)?(?:[ \t]*\r?\n)*(?:[ \t]*(\d+)[ \t]+(\d+)[ \t\r]*\n)?", start)
    assert lead
    body, line = start[lead.end() :], lead[0].count(b"\n") + 1
    promised, dim = (int(lead[1]), int(lead[2])) if lead[1] else (None, _usual_width(body))
    if not 0 < dim <= MOST_DIMENSIONS:
        cause = f"{dim:,} dimensions" if dim else "no word followed by numbers, with spaces between them"
        raise InputError(
            f"{path}, line 1: not a file of vectors (1 to {MOST_DIMENSIONS:,} dimensions): {cause}"
        )

    blocks = _blocks(file, lead.end())
    first_row = body.partition(b" ")[2][: 4 * dim + 256]
    binary = (
        promised is not None
        and not _usual_width(body)
        and re.search(rb"[\0-\x08\x0e-\x1f\x80-\xff]", first_row)
    )
    words, content = [], bytearray()
    for some_words, rows in _binary(path, blocks, dim) if binary else _text(path, blocks, dim, line):
        words += some_words
        content += rows
    if promised not in (None, len(words)):
        raise InputError(
            f"{path}, line {line - 1}: the header promises {promised} words, but the file holds {len(words)}"
        )
    return words, np.frombuffer(content, "<f4").reshape(-1, dim)


def _blocks(file: IO[bytes], skip: int) -> Iterator[bytes]:
    yield file.read(BLOCK + skip)[skip:]
    yield from iter(lambda: file.read(BLOCK), b"")


def _count_numbers(fields: list[bytes]) -> int:
    """How many fields at the end of a line are numbers. The first field is always the word."""
    pattern = re.compile(rb"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE)
    return next((n for n, field in enumerate(fields[:0:-1]) if not pattern.fullmatch(field)), len(fields[1:]))


def _usual_width(body: bytes) -> int:
    lines = [fields for line in body.split(b"\n")[:20] if (fields := line.split())]
    return Counter(map(_count_numbers, lines)).most_common(1)[0][0] if lines else 0


def _binary(path: Path, blocks: Iterator[bytes], dim: int) -> Iterator[tuple[list[bytes], bytes]]:
    rest, count = b"", 0
    for block in blocks:
        data, at, words, rows = rest + block, 0, [], []
        while 0 <= (space := data.find(b" ", at)) < len(data) - 4 * dim:
            words.append(data[at:space].lstrip(b"\n"))
            at = space + 1 + 4 * dim
            rows.append(data[space + 1 : at])
        finite = np.isfinite(np.frombuffer(content := b"".join(rows), "<f4").reshape(-1, dim)).all(axis=1)
        if not finite.all():
            raise InputError(
                f"{path}, word {count + int(finite.argmin()) + 1}: its vector holds NaN or infinity"
            )
        rest, count = data[at:], count + len(words)
        yield words, content
        if len(rest) > LONGEST_LINE:
            break
    if rest.strip():
        found = len(rest.partition(b" ")[2]) // 4
        raise InputError(
            f"{path}, word {count + 1}: the file is cut short: {found} numbers where {dim} are expected"
        )


def _whole_lines(path: Path, blocks: Iterator[bytes]) -> Iterator[bytes]:
    rest = b""
    for block in blocks:
        lines, newline, rest = (rest + block).rpartition(b"\n")
        if len(rest) > LONGEST_LINE:
            raise InputError(f"{path}: a line runs past the limit of {LONGEST_LINE:,} bytes")
        yield lines + newline
    yield rest + b"\n"


def _text(path: Path, blocks: Iterator[bytes], dim: int, line: int) -> Iterator[tuple[list[bytes], bytes]]:
    from ..runtime.threads import map_ahead
    from .parsing import parse_lines

    def parse(lines: bytes) -> tuple[bytes, Array, Array, Array]:
        text = np.frombuffer(lines, np.uint8)
        ends = np.flatnonzero(text == ord("\n"))
        word_ends = np.full(len(ends), -1)
        # Lines too short to be rows get no room, so that a false header allocates nothing.
        vectors = np.empty((len(ends), dim if len(ends) * dim <= max(len(text), 1 << 22) else 0), np.float32)
        if vectors.size:
            parse_lines(text, ends, vectors, word_ends)
        return lines, ends, vectors, word_ends

    for lines, ends, vectors, word_ends in map_ahead(parse, _whole_lines(path, blocks), usable_cores()):
        starts = np.append(0, ends[:-1] + 1)[: len(ends)]
        words = [
            lines[start:end] if end > 0 else b""
            for start, end in zip(starts.tolist(), word_ends.tolist(), strict=True)
        ]
        unusual = {}
        for index in np.flatnonzero(word_ends < 0).tolist():
            if text := lines[starts[index] : ends[index]].rstrip():
                words[index], unusual[index] = _unusual_row(text, dim, f"{path}, line {line + index}")
        line += len(ends)
        if (word_ends < 0).any():
            rows = [unusual.get(index, vectors[index]) for index, word in enumerate(words) if word]
            words, vectors = list(filter(None, words)), np.array(rows, np.float32)
        yield words, vectors.tobytes()


def _unusual_row(text: bytes, dim: int, place: str) -> tuple[bytes, Array]:
    """A row whose word has spaces in it, or else a faulty one."""
    fields = [b" ", *text.split()] if text[:1].isspace() and len(text.split()) == dim else text.split()
    found = _count_numbers(fields)
    # In `route 66 0.1 0.2`, a whole number before the decimals is part of the word.
    decimals = found > dim and all(b"." in field for field in fields[-dim:])
    if found < dim or (found > dim and not (decimals and all(map(bytes.isdigit, fields[-found:-dim])))):
        raise InputError(f"{place}: {found} numbers where {dim} are expected")
    values = [number(field.decode()) for field in fields[-dim:]]
    if any(value is None or abs(value) > float(np.finfo(np.float32).max) for value in values):
        raise InputError(f"{place}: the vector holds NaN or infinity")
    word = text.rsplit(maxsplit=dim)[0].strip() if fields[0] != b" " else b" "
    return word, np.array(values, np.float32)
