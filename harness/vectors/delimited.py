"""Vectors in a table, as pandas, R and spreadsheets save them. Rows are read one at a time."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from ..embedding import Array
from ..errors import InputError
from ..io.escaping import from_cell
from ..io.tables import TableRow, number

LARGEST_FLOAT = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class Layout:
    separator: str
    first_line: int  # of the vectors
    width: int  # cells in a row
    word: int
    numbers: slice
    is_ours: bool = False  # then words are exact, but for the mark that keeps them from being formulas


def as_text(file: IO[bytes], start: bytes) -> io.TextIOWrapper:
    """Bytes that are not UTF-8 are kept, to be reported with their word."""
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return io.TextIOWrapper(file, "utf-16" if is_utf16 else "utf-8-sig", "surrogateescape", newline="")


def rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[TableRow]:
    """The rows that are not empty. A last cell such as `[0.1, 0.2]` becomes a cell for each number."""
    for line, cells in _split(lines, separator) if separator.isspace() else _parse(path, lines, separator):
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > 1 and (listed := re.fullmatch(r"\[([-+\d.eE,\s]*\.[-+\d.eE,\s]*)]", cells[-1])):
            cells[-1:] = listed[1].replace(",", " ").split()
        if cells:
            yield TableRow(line, cells)


def _parse(path: Path, lines: Iterable[str], separator: str) -> Iterator[TableRow]:
    reader = csv.reader(lines, delimiter=separator, strict=True)
    line = 1
    try:
        for cells in reader:
            yield TableRow(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: a quote is misplaced or not closed ({error})") from None


def _split(lines: Iterable[str], separator: str) -> Iterator[TableRow]:
    """A line at a time, because such files often leave the word `"` bare."""
    spaced = separator == " "
    for line, text in enumerate(lines, 1):
        text = text.rstrip("\r\n").replace("\t", separator)
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=spaced, strict=True))
        except csv.Error:
            cells = re.split(" +" if spaced else "\t", text)
        yield TableRow(line, cells)


def read(path: Path, lines: Iterable[str], layout: Layout) -> tuple[list[str], Array]:
    dim = len(range(layout.width)[layout.numbers])
    words, content = [], bytearray()
    for line, cells in rows(path, lines, layout.separator):
        if line < layout.first_line:
            continue
        place = f"{path}, line {line}"
        if len(cells) != layout.width:
            raise InputError(f"{place}: {len(cells)} cells where a word and {dim} numbers are expected")
        word = cells[layout.word]
        words.append(from_cell(word) if layout.is_ours else word.strip() or word)
        content += _vector(cells[layout.numbers], place).tobytes()
    return words, np.frombuffer(content, np.float32).reshape(-1, dim)


def _vector(cells: list[str], place: str) -> Array:
    try:
        values = np.array(cells, np.float64)
    except ValueError:  # decimal commas, or a fault
        values = np.array([number(cell) for cell in cells], np.float64)
    if not (usable := np.abs(values) <= LARGEST_FLOAT).all():
        raise InputError(f"{place}: {cells[usable.argmin()]!r} stands where a finite number is expected")
    return values.astype(np.float32)
