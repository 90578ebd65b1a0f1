"""The one reader of users' tables, as they are typed or as spreadsheets save them."""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..errors import InputError
from .files import read_text

LARGEST = 1 << 30  # bytes
SNIFFED_LINES = 100
COMMENT = re.compile(r"#(\s|$)|```\w*$")
FAILED_NUMBER = re.compile(r"nan|inf(inity)?|n/?a|null|none|#.*|.*\d.*|\W*", re.IGNORECASE)
csv.field_size_limit(1 << 24)


class TableRow(NamedTuple):
    """A row of a table, and where in the file it starts."""

    line: int
    cells: list[str]


class Column(NamedTuple):
    """`names` are the headers that it goes by. Without a header, its `kind` tells it from the others."""

    kind: Literal["word", "number", "label", "text"]
    names: tuple[str, ...]


def read_rows(path: Path, separators: str = "\t,;| ") -> list[TableRow]:
    """Every row that is not empty or a `# comment`, with its cells trimmed."""
    rows = _spreadsheet(path) if path.suffix.lower() == ".xlsx" else _delimited(path, separators)
    kept: list[TableRow] = []
    for line, cells in rows:
        cells = [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
        # Among the rows, a # with further cells after it starts a text, not a comment.
        if any(cells) and not (COMMENT.match(cells[0]) and not (kept and any(cells[1:]))):
            kept.append(TableRow(line, cells))
    if not kept:
        raise InputError(f"{path}: the file is empty")
    return kept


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
    lines = [line.strip(" ") for line in text[: 1 << 18].split("\n") if line.strip() and line[0] not in "#:"]
    sample = "\n".join(lines[:SNIFFED_LINES])
    # Text is full of spaces, so a space separates only where nothing else could.
    bare = [re.sub(r" -?\d+,\d+$", "", line) for line in lines]  # that comma is a decimal one
    marks = [mark for mark in separators.strip(" ") if 2 * sum(mark in line for line in bare) >= len(lines)]
    if "\t" in marks or len(marks) == 1:
        separator = "\t" if "\t" in marks else marks[0]
    elif marks:
        from clevercsv import Detector

        dialect = Detector().detect(sample, delimiters=marks)
        separator = dialect.delimiter if dialect and dialect.delimiter else marks[0]
    else:
        separator = separators[-1]
        text = re.sub(r"(?m)^ +| +$|^ *#( .*)?$", "", text)
    try:
        yield from _parse(text, separator, csv.QUOTE_MINIMAL)
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from None


def _parse(text: str, separator: str, quoting: Any) -> list[TableRow]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True
    )
    rows, line = [], 1
    try:
        for cells in reader:
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
                raise csv.Error("a quote is not closed")
            rows.append(TableRow(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if separator.isspace() and quoting != csv.QUOTE_NONE:  # such files often leave quotes bare
            return _parse(text, separator, csv.QUOTE_NONE)
        raise csv.Error(f"line {line}: a quote is misplaced or not closed ({error})") from None
    return rows


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    try:
        value = float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.lower())


def read_table(
    path: Path, columns: Sequence[Column], rows: list[TableRow] | None = None, skip_blank: bool = False
) -> list[tuple[int, list[Any]]]:
    """(line, values) for each record, past any title and header. `skip_blank` passes over blank words."""
    rows = read_rows(path) if rows is None else rows
    wanted = ", ".join(column.names[0] for column in columns)
    places, body = _by_header(rows, columns) or _by_content(rows, columns, path, wanted)
    width = max(Counter(len(row.cells) for row in body).most_common(1)[0][0], max(places) + 1) if body else 0
    table = []
    for line, cells in body:
        if any(cells[width:]) or len(cells) <= max(places):
            found = sum(map(bool, cells))
            raise InputError(f"{path}, line {line}: {found} cells, where other rows have {width} ({wanted})")
        values: list[Any] = [cells[place] for place in places]
        if skip_blank and not values[0]:
            continue
        for index, column in enumerate(columns):
            if not values[index] and column.kind != "text":
                raise InputError(f"{path}, line {line}: the {column.names[0]} is missing")
            if column.kind == "number":
                if (value := number(values[index])) is None:
                    raise InputError(
                        f"{path}, line {line}: the {column.names[0]} {values[index]!r} is no number"
                    )
                values[index] = value
        table.append((line, values))
    if not table:
        raise InputError(f"{path}: no rows of {wanted} below the header")
    return table


def _by_header(rows: list[TableRow], columns: Sequence[Column]) -> tuple[list[int], list[TableRow]] | None:
    for index, row in enumerate(rows[:20]):
        headers = [_plain(cell) for cell in row.cells]
        places = [next((headers.index(n) for n in map(_plain, c.names) if n in headers), -1) for c in columns]
        if min(places) >= 0 and len(set(places)) == len(places):
            return places, [each for each in rows[index + 1 :] if each.cells != row.cells]
    return None


def _by_content(
    rows: list[TableRow], columns: Sequence[Column], path: Path, wanted: str
) -> tuple[list[int], list[TableRow]]:
    first = next((i for i, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), 0)
    rows = rows[first:]  # single cells above are a title
    sample = rows[1:] or rows
    content = {
        place: [row.cells[place] for row in sample if place < len(row.cells) and row.cells[place]]
        for place in range(max(len(row.cells) for row in sample))
    }
    free = [place for place, cells in content.items() if 2 * len(cells) > len(sample)]
    if len(free) > len(columns) and content[free[0]] in (
        [str(i + s) for i in range(len(sample))] for s in (0, 1, 2)
    ):
        free.pop(0)  # the rows are numbered
    if len(free) != len(columns):
        raise InputError(
            f"{path}, line {sample[0].line}: expected the {len(columns)} columns {wanted}, but found "
            f"{len(free)}. If there are others, give these their names in a header row"
        )
    fitness = {
        "number": lambda place: (
            sum(number(cell) is not None for cell in content[place][:SNIFFED_LINES]),
            place,
        ),
        "text": lambda place: sum(map(len, content[place])) * len(set(content[place])),
        "label": lambda place: -len(set(content[place])),
        "word": lambda place: -place,
    }
    places = [0] * len(columns)
    for kind, fit in fitness.items():
        for index in (index for index, column in enumerate(columns) if column.kind == kind):
            free.remove(place := max(free, key=fit))
            places[index] = place

    top = [rows[0].cells[place] if place < len(rows[0].cells) else "" for place in places]
    header = any(map(_is_heading, top, columns, (content[place] for place in places)))
    return places, rows[header and len(rows) > 1 :]


def _is_heading(cell: str, column: Column, below: list[str]) -> bool:
    """A word above numbers, or a label that alone does not recur."""
    if column.kind != "label":
        return column.kind == "number" and not FAILED_NUMBER.fullmatch(cell)
    counts = Counter(map(str.lower, below))
    return cell.lower() not in counts and (
        _plain(cell) in map(_plain, column.names) or min(counts.values()) > 1
    )
