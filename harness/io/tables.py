"""The one reader of users' tables: which rows are records, and which column is which."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..errors import InputError
from .rows import SNIFFED_LINES, TableRow, is_comment, is_title, number, read_all_rows, read_rows

__all__ = [
    "MISSING",
    "Column",
    "TableRow",
    "is_comment",
    "is_title",
    "number",
    "read_all_rows",
    "read_rows",
    "read_table",
]

HEADER_WITHIN = 20  # rows
FAILED_NUMBER = re.compile(r"nan|inf(inity)?|n/?a|null|none|#.*|.*\d.*|\W*", re.IGNORECASE)
MISSING = {"", "NA", "NaN", "nan", "#N/A"}  # as R, pandas and Excel write an empty cell
PLACEHOLDER = re.compile(r"[a-dw-z][*'\u2032]?|[^\W\d_]+(?:[ _.-]?[0-4]|[ _.-][a-d])", re.IGNORECASE)


class Column(NamedTuple):
    """`names` are the headers that it goes by. Without a header, its `kind` tells it from the others."""

    kind: Literal["word", "number", "label", "text"]
    names: tuple[str, ...]


def _plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.lower())


def read_table(
    path: Path, columns: Sequence[Column], rows: list[TableRow] | None = None, skip_blank: bool = False
) -> list[tuple[int, list[Any]]]:
    """(line, values) for each record, past any title and header. `skip_blank` passes over blank words."""
    rows = _without_comments(read_all_rows(path) if rows is None else rows, columns)
    if not rows:
        raise InputError(f"{path}: the file is empty")
    wanted = ", ".join(column.names[0] for column in columns)
    places, body = _by_header(rows, columns) or _by_content(rows, columns, path, wanted)
    width = max(Counter(len(row.cells) for row in body).most_common(1)[0][0], max(places) + 1) if body else 0
    table = []
    for line, cells in body:
        if not any(cells[width:]) and _is_blank(cells, places):
            continue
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


def _filled(row: TableRow) -> int:
    return sum(map(bool, row.cells))


def _is_blank(cells: list[str], places: list[int]) -> bool:
    """Whether a row has nothing in the wanted columns. It may still have its row number."""
    if len(cells) > max(places):
        return all(cells[place] in MISSING for place in places)
    return min(places) > 0 and cells[0].isdecimal() and not any(cells[1:])


def _without_comments(rows: list[TableRow], columns: Sequence[Column]) -> list[TableRow]:
    """A # may also start a hashtag or a text, so the rest of its row decides."""
    marked = [row for row in rows if row.cells[0].startswith(("#", "```"))]
    if not marked:
        return rows
    unmarked = [row for row in rows if not row.cells[0].startswith(("#", "```"))]
    if any(column.kind == "text" for column in columns):
        # A record has a label, which other rows have too.
        counts = Counter(cell.lower() for row in rows for cell in row.cells[1:] if cell)
        comments = [
            row
            for row in marked
            if (is_comment(row) or _filled(row) == 1)
            and "\n" not in row.cells[0]
            and not any(counts[cell.lower()] > 1 for cell in row.cells[1:])
        ]
    else:
        widths = set(map(_filled, unmarked[:SNIFFED_LINES])) or {len(columns)}
        comments = [
            row
            for row in marked
            if is_comment(row) or _filled(row) not in widths or not _has_enough(row, columns)
        ]
    dropped = {row.line for row in comments}
    if unmarked and not any(_named_places(row, columns) for row in unmarked[:HEADER_WITHIN]):
        # numpy writes its header as a comment, and a column of row numbers may be headed #.
        dropped -= {
            row.line for row in comments if row.line < unmarked[0].line and _named_places(row, columns)
        }
    return [row for row in rows if row.line not in dropped]


def _has_enough(row: TableRow, columns: Sequence[Column]) -> bool:
    """Whether a row has the cells, and the numbers among them, that a record needs."""
    numbers = sum(number(cell) is not None for cell in row.cells)
    return _filled(row) >= len(columns) and numbers >= sum(column.kind == "number" for column in columns)


def _named_places(row: TableRow, columns: Sequence[Column]) -> list[int]:
    """Where each column is, if this row names them all."""
    headers = [_plain(cell) for cell in row.cells]
    places = [next((headers.index(n) for n in map(_plain, c.names) if n in headers), -1) for c in columns]
    return places if min(places) >= 0 and len(set(places)) == len(places) else []


def _by_header(rows: list[TableRow], columns: Sequence[Column]) -> tuple[list[int], list[TableRow]] | None:
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        if places := _named_places(row, columns):
            body = [each for each in rows[index + 1 :] if each.cells != row.cells]
            # Below a record, `positive,negative` is one more pair and no header.
            if any(_is_record(above, columns, places, body) for above in rows[:index]):
                return None
            return places, body
    return None


def _is_record(row: TableRow, columns: Sequence[Column], places: list[int], body: list[TableRow]) -> bool:
    """Unlike a title, or a line such as `Saved:,2024-05-01`."""
    if len(row.cells) <= max(places):
        return False
    for column, place in zip(columns, places, strict=True):
        cell = row.cells[place]
        if column.kind == "number":
            fits = number(cell) is not None
        elif column.kind == "label":
            fits = any(each.cells[place : place + 1] == [cell] for each in body)
        else:
            fits = any(map(str.isalpha, cell)) and not cell.endswith(":")
        if not fits:
            return False
    return True


def _from_first_record(rows: list[TableRow], columns: Sequence[Column]) -> list[TableRow]:
    """Single cells above the table are a title, unless they are records that were typed with spaces."""
    first = next((index for index, row in enumerate(rows) if _filled(row) > 1), 0)
    typed = []
    for row in rows[:first]:
        split = TableRow(row.line, row.cells[0].split())
        fits = len(split.cells) == _filled(rows[first]) and _has_enough(split, columns)
        if fits and not is_title(row, rows[first:]):
            typed.append(split)
    return typed + rows[first:]


def _by_content(
    rows: list[TableRow], columns: Sequence[Column], path: Path, wanted: str
) -> tuple[list[int], list[TableRow]]:
    rows = _from_first_record(rows, columns)
    sample = rows[1:] or rows
    content = {
        place: [row.cells[place] for row in sample if place < len(row.cells) and row.cells[place]]
        for place in range(max(len(row.cells) for row in sample))
    }
    free = [place for place, cells in content.items() if 2 * len(cells) > len(sample)]
    if len(free) > len(columns) and _are_row_numbers(content[free[0]], has_heading=bool(rows[0].cells[0])):
        free.pop(0)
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
    has_header = _is_header(top, columns, [content[place] for place in places])
    return places, rows[1:] if has_header and len(rows) > 1 else rows


def _are_row_numbers(cells: list[str], has_heading: bool) -> bool:
    if not has_heading:  # the index of a data frame, which keeps its gaps when rows are dropped
        return all(map(str.isdecimal, cells))
    return any(cells == [str(start + index) for index in range(len(cells))] for start in (0, 1, 2))


def _is_header(top: list[str], columns: Sequence[Column], below: list[list[str]]) -> bool:
    """Whether a first row heads the columns, though not by the names that they go by."""
    if all(map(_is_placeholder, top, columns)):  # a1 a2 b1 b2, unless the words are all of that kind
        sample = islice(zip(*below, strict=False), SNIFFED_LINES)
        if not any(all(map(_is_placeholder, cells, columns)) for cells in sample):
            return True
    if any(
        column.kind == "text" and len(cell.split()) > 3 for cell, column in zip(top, columns, strict=True)
    ):
        return False
    return any(map(_is_heading, top, columns, below))


def _is_placeholder(cell: str, column: Column) -> bool:
    return bool(PLACEHOLDER.fullmatch(cell)) or _plain(cell) in map(_plain, column.names)


def _is_heading(cell: str, column: Column, below: list[str]) -> bool:
    """A word above numbers, or a label that alone does not recur."""
    if column.kind != "label":
        return column.kind == "number" and not FAILED_NUMBER.fullmatch(cell)
    counts = Counter(map(str.lower, below))
    if _plain(cell) in map(_plain, counts):  # a label, if perhaps mistyped
        return False
    return _plain(cell) in map(_plain, column.names) or min(counts.values()) > 1
