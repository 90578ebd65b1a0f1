"""A user's table as rows of cells, as it is typed or as spreadsheets save it."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from .files import read_text

LARGEST = 1 << 30  # bytes
SNIFFED_LINES = 100
COMMENT = re.compile(r"#(\s|$)|```\w*$")
QUOTED = re.compile(r'(?<![^\n\t,;| ])"(?:[^"]++|"")*+"(?![^\n\t,;| ])')
RECORD = re.compile(rf"(?:{QUOTED.pattern}|.)++")  # a line, which goes on while a quoted cell does
TITLE_WORD = re.compile(r"\b(concepts|lexicon|antonyms|analogies|pairs|ratings|exported)\b", re.IGNORECASE)
csv.field_size_limit(1 << 24)


class TableRow(NamedTuple):
    """A row of a table, and where in the file it starts."""

    line: int
    cells: list[str]


def read_rows(path: Path, separators: str = "\t,;| ") -> list[TableRow]:
    """Every row that is not empty or a `# comment`, with its cells trimmed."""
    rows = [row for row in read_all_rows(path, separators) if not is_comment(row)]
    if not rows:
        raise InputError(f"{path}: the file is empty")
    return rows


def read_all_rows(path: Path, separators: str = "\t,;| ") -> list[TableRow]:
    """Every row that is not empty, comments too."""
    rows = _spreadsheet(path) if path.suffix.lower() == ".xlsx" else _delimited(path, separators)
    trimmed = (
        TableRow(line, [unicodedata.normalize("NFC", cell.strip()) for cell in cells]) for line, cells in rows
    )
    return [row for row in trimmed if any(row.cells)]


def is_comment(row: TableRow) -> bool:
    """A lone # in a row that ends in a count or a rating is a word like any other."""
    if row.cells[0] == "#":
        return number([cell for cell in row.cells if cell][-1]) is None
    return bool(COMMENT.match(row.cells[0]))


def is_title(row: TableRow, below: Sequence[TableRow]) -> bool:
    """Whether a row of one cell is a title, rather than a record that was typed with spaces."""
    text = row.cells[0]
    if len(text.split()) < 2 or TITLE_WORD.search(text) or not below:
        return True
    is_set_apart = below[0].line > row.line + 1
    others_have_capitals = any(each.cells[0][:1].isupper() for each in below)
    return text[0].isupper() and (is_set_apart or not others_have_capitals)


def _spreadsheet(path: Path) -> Iterator[TableRow]:
    from openpyxl import load_workbook

    try:
        sheet = load_workbook(path, read_only=True, data_only=True).worksheets[0]
        for line, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield TableRow(line, ["" if cell is None else str(cell) for cell in cells])
    except Exception as error:  # openpyxl has no error class of its own
        raise InputError(f"{path}: not a readable Excel workbook ({error})") from None


def _delimited(path: Path, separators: str) -> Iterator[TableRow]:
    text = read_text(path, LARGEST).replace("\u00a0", " ")
    records = (match[0] for match in RECORD.finditer(text))
    # What is quoted says nothing of the separator, and may hold line breaks.
    unquoted = (QUOTED.sub('""', each).strip(" ") for each in records if each.strip() and each[0] not in "#:")
    lines = list(islice(unquoted, SNIFFED_LINES))
    sample = "\n".join(lines)
    # Text is full of spaces, so a space separates only where nothing else could.
    bare = [re.sub(r" -?\d+,\d+$", "", line) for line in lines]  # that comma is a decimal one
    marks = [mark for mark in separators.strip(" ") if 2 * sum(mark in line for line in bare) >= len(lines)]
    # Lines of one cell must not let the commas within cells outvote the tabs between them.
    divided = [line for line in bare if "\t" in line or any(mark in line for mark in marks)]
    if marks and "\t" in separators and 2 * sum("\t" in line for line in divided) >= len(divided):
        separator = "\t"
    elif len(marks) == 1:
        separator = marks[0]
    elif marks:
        from clevercsv import Detector

        dialect = Detector().detect(sample, delimiters=marks)
        separator = dialect.delimiter if dialect and dialect.delimiter else marks[0]
    else:
        separator = separators[-1]
        text = re.sub(r"(?m)^ +| +$", "", text)
        if separator == " ":  # a comment stays one cell, whatever quotes it holds
            text = re.sub(r"(?m)^# .*", lambda match: match[0].replace(" ", "\t"), text)
    try:
        yield from _parse(text, separator, csv.QUOTE_MINIMAL)
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from None


def _parse(text: str, separator: str, quoting: Any) -> list[TableRow]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    lines = text.split("\n") if separator == "\t" else []
    rows, line = [], 1
    try:
        for cells in reader:
            if separator == "\t" and _are_rows(lines[line - 1 : reader.line_num]):
                raise csv.Error("a quote is not closed")
            rows.append(TableRow(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if separator.isspace() and quoting != csv.QUOTE_NONE:  # such files often leave quotes bare
            return _parse(text, separator, csv.QUOTE_NONE)
        raise csv.Error(f"line {line}: a quote is misplaced or not closed ({error})") from None
    return rows


def _are_rows(lines: list[str]) -> bool:
    """Whether these lines of one record are rows of their own, which a bare quote has run together."""
    filled = [line.strip() for line in lines if line.strip() and not COMMENT.match(line)]
    return len(filled) > 1 and all("\t" in line for line in filled)


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    try:
        value = float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None
