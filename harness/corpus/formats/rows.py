"""The prose in rows of cells, from a delimited file or a sheet: past the title, under the header."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .columns import (
    PROSE_WORDS,
    SAMPLED_CHARACTERS,
    SAMPLED_RECORDS,
    choose,
    names_text,
    plain_name,
    survey,
    words_in,
)
from .document import Document
from .plain import without_markup

Row = tuple[int, list[str]]  # the line on which it starts, and its cells

TITLE_ROWS = 20
HEADING_WORDS = 4
MISSING = {"NA", "NaN", "nan", "#N/A", "NULL", "\\N"}  # as R, pandas, Excel and databases write an empty cell
NUMBER = re.compile(r"\s*[-+]?\d[\d.,:/ -]*")  # or a date


@dataclass(frozen=True)
class Layout:
    first_line: int  # of the body
    header: list[str] | None
    width: int
    places: list[int]  # of the text
    label: str


def first_rows(rows: Iterable[Row]) -> list[Row]:
    sample, size = [], 0
    for line, cells in rows:
        if any(map(str.strip, cells)):
            sample.append((line, cells))
            size += sum(map(len, cells))
            if len(sample) == SAMPLED_RECORDS or size > SAMPLED_CHARACTERS:
                break
    return sample


def usual_width(sample: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in sample)
    return max(widths, key=lambda width: (widths[width], width))


def is_named_header(cells: list[str], wanted: str | None) -> bool:
    """Whether it names the column that the user asked for, or one that usually holds text."""
    if wanted is not None and not wanted.isdecimal():
        names = set(map(plain_name, cells))
        if plain_name(wanted) in names or names >= set(map(plain_name, wanted.split(","))):
            return True
    return any(names_text(cell) and "." not in cell for cell in cells) and not any(
        NUMBER.fullmatch(cell) or words_in(cell) > HEADING_WORDS for cell in cells
    )


def lay_out(sample: list[Row], document: Document) -> Layout:
    top, has_header = _top_row(sample, document.reading.column)
    header = sample[top][1] if has_header else None
    body = sample[top + 1 :] if has_header else sample[top:]
    width = len(header) if header else usual_width(body)
    names: list[str] = []
    for place in range(width):
        name = " ".join(header[place].split()) if header else ""
        names.append(name if name and name not in names else str(place + 1))
    fields = [(name, "") for name in names]
    fields += (field for _, cells in body for field in zip(names, cells, strict=False))
    choice = choose(survey(fields), document)
    return Layout(
        first_line=sample[top][0] + 1 if has_header else sample[top][0],
        header=header,
        width=width,
        places=[place for place, name in enumerate(names) if name in choice],
        label=str(choice),
    )


def _top_row(sample: list[Row], wanted: str | None) -> tuple[int, bool]:
    """Where the table starts below any title, and whether it starts with a header."""
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in sample]
    if sample[0][1][0] == "" and len(sample[0][1]) == 2 and is_named_header(sample[0][1], wanted):
        return 0, True  # pandas and R leave the row numbers unnamed
    least = 2 if 2 * sum(count > 1 for count in filled) >= len(filled) else 1
    candidates = [index for index, count in enumerate(filled[:TITLE_ROWS]) if count >= least] or [0]
    for index in candidates:
        # Among single cells, a line that says only "Comments" may be anywhere in the prose.
        if (
            is_named_header(sample[index][1], wanted)
            and (least > 1 or index < 3)
            and not _recurs(sample, index)
        ):
            return index, True
    width = usual_width(sample)
    top = next((index for index in candidates if 2 * filled[index] > width), candidates[0])
    return top, _looks_like_header(sample[top][1], [cells for _, cells in sample[top + 1 :]])


def _recurs(sample: list[Row], index: int) -> bool:
    """Whether what seems to name the text, such as `review`, is a label that many rows have."""
    top = sample[index][1]
    others = [cells for _, cells in sample[index + 1 :] if cells != top]
    counts = [
        sum(cells[place : place + 1] == [cell] for cells in others)
        for place, cell in enumerate(top)
        if names_text(cell)
    ]
    return bool(counts) and min(counts) > len(others) / 20


def _looks_like_header(top: list[str], below: list[list[str]]) -> bool:
    columns = [[row[place] for row in below if row[place:] and row[place]] for place in range(len(top))]
    pairs = [(cell, column) for cell, column in zip(top, columns, strict=True) if cell and column]
    if any(NUMBER.fullmatch(cell) for cell, _ in pairs):
        return False
    if any(all(map(NUMBER.fullmatch, column)) for _, column in pairs):
        return True
    if any(cell in column for cell, column in pairs):
        return False
    return bool(pairs) and all(words_in(cell) < PROSE_WORDS for cell in top)


def read_rows(rows: Iterable[Row], layout: Layout, document: Document) -> Iterator[str]:
    document.findings.add(column=layout.label)
    for line, cells in rows:
        if line < layout.first_line or cells == layout.header:  # joined files repeat their header
            continue
        if len(cells) != layout.width and _would_lose_text(cells, layout):
            raise document.error(
                f"{len(cells)} cell{'' if len(cells) == 1 else 's'}, where the table has {layout.width} "
                "columns. A text that holds the separator or a line break must be in double quotes",
                line,
            )
        for place in layout.places:
            if place < len(cells) and (document.verbatim or cells[place] not in MISSING):
                yield without_markup(cells[place], document) + "\n"


def _would_lose_text(cells: list[str], layout: Layout) -> bool:
    if len(cells) > layout.width:
        return any(map(str.strip, cells[layout.width :]))
    is_short = len(cells) <= layout.places[-1]
    return is_short and any(words_in(cell) >= PROSE_WORDS and not cell.startswith("#") for cell in cells)
