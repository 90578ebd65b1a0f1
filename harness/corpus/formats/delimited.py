"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from .columns import PROSE_WORDS, words_in
from .document import LONGEST_RECORD, Document, format_by_name
from .rows import TITLE_ROWS, Row, first_rows, is_named_header, lay_out, read_rows, usual_width

SEPARATORS = "\t;,|"
NO_SEPARATOR = "\x1f"  # for a table of one column, whose commas are the text's own
EXCEL_HINT = re.compile(r'"?sep=([^"\w\r\n])"?[,;\t]*\r?$', re.IGNORECASE | re.MULTILINE)
AGREEING = 0.8  # the share of rows that must be equally wide where no header shows the separator
FEWEST_ROWS = 4  # that show a table with no header
csv.field_size_limit(LONGEST_RECORD)


def read(document: Document) -> Iterator[str]:
    separator = _separator(document)
    document.findings.add(format="TSV" if separator == "\t" else "CSV")
    if sample := first_rows(_rows(document, separator)):
        layout = lay_out(sample, document)
        yield from read_rows(_rows(document, separator), layout, document)


def starts_with_header(document: Document) -> bool:
    """Whether a file that is not named as a table plainly is one, as Excel's "Unicode text" is."""
    if EXCEL_HINT.match(document.start):
        return True
    wanted = document.reading.column
    for separator in filter(document.start.__contains__, SEPARATORS):
        sample = _trial(document, separator, TITLE_ROWS)
        if len(sample) < 2 or (width := usual_width(sample)) < 2:
            continue
        table = [cells for _, cells in sample if len(cells) == width]
        is_spaced = any(cell.startswith(" ") for cell in table[0])  # as prose is after a comma
        if len(table) < AGREEING * len(sample) or (is_spaced and wanted is None):
            continue
        if is_named_header(table[0], wanted) or (wanted and wanted.isdecimal() and separator == "\t"):
            return True
    return False


def has_labelled_rows(document: Document) -> bool:
    """Whether every line sets prose beside a label or a number, whatever its header or its name."""
    if document.verbatim:
        return False
    for separator in filter(document.start.__contains__, SEPARATORS):
        rows = [cells for _, cells in _trial(document, separator)][1:-1]  # a header, and a row cut short
        if len(rows) < FEWEST_ROWS or len(set(map(len, rows))) > 1:
            continue
        columns = list(zip(*rows, strict=True))
        if any(cell.startswith(" ") for cell in rows[0]) and separator != "\t":  # as prose is after a comma
            continue
        has_labels = any(all(len(cell.split()) == 1 for cell in column) for column in columns)
        if has_labels and any(sum(map(words_in, column)) >= PROSE_WORDS * len(rows) for column in columns):
            return True
    return False


def _trial(document: Document, separator: str, count: int = 200) -> list[Row]:
    """The first rows if this were the separator. Quotes are read leniently, since it may not be."""
    lines = [line + "\n" for line in re.split(r"\r\n?|\n", document.start, maxsplit=10 * count)[: 10 * count]]
    is_bare = separator == "\t" and not re.search('"(\t|\r?\n)', document.start)
    rows = csv.reader(lines, delimiter=separator, quoting=csv.QUOTE_NONE if is_bare else csv.QUOTE_MINIMAL)
    return first_rows(islice(enumerate(rows), count))


def _separator(document: Document) -> str:
    if hint := EXCEL_HINT.match(document.start):
        return hint[1]
    trials = {separator: _trial(document, separator) for separator in SEPARATORS}
    headers = [
        (index, separator)
        for separator, sample in trials.items()
        for index, (_, cells) in enumerate(sample[:TITLE_ROWS])
        if len(cells) > 1 and is_named_header(cells, document.reading.column)
        if usual_width(sample[index:]) > 1
    ]
    if headers:
        return min(headers, key=lambda header: header[0])[1]
    agreement = {separator: _agreement(sample) for separator, sample in trials.items()}
    if agreement["\t"] >= AGREEING or (agreement["\t"] and format_by_name(document.name) == "TSV"):
        return "\t"
    best = max(agreement, key=agreement.__getitem__)
    return best if agreement[best] else NO_SEPARATOR


def _agreement(sample: list[Row]) -> float:
    """The share of rows that are equally wide. It is 0 where the separator is the prose's punctuation."""
    split = [cells for _, cells in sample if len(cells) > 1]
    if 2 * len(split) <= len(sample):
        return 0
    width = usual_width(sample)
    share = sum(len(cells) == width for cells in split) / len(sample)
    is_spaced = sum(cells[1].startswith(" ") for cells in split) >= AGREEING * len(split)
    starts_with_prose = sum(words_in(cells[0]) for cells in split) >= (PROSE_WORDS - 1) * len(split)
    has_one_heading = len(sample[0][1]) == 1 and is_named_header(sample[0][1], None)
    if is_spaced and (starts_with_prose or has_one_heading or share < AGREEING):
        return 0
    return share


def _rows(document: Document, separator: str) -> Iterator[Row]:
    lines = _Lines(document.lines())
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    quotes_may_be_bare = separator in ("\t", NO_SEPARATOR)
    number = 1
    while True:
        lines.taken.clear()
        try:
            cells = next(reader, None)
            if (
                len(lines.taken) > 1
                and separator == "\t"
                and any("\t" in c and "\n" in c for c in cells or ())
            ):
                raise csv.Error("a cell runs into the next row")
        except csv.Error as error:
            if lines.taken[0].startswith("#"):
                cells = []
            elif quotes_may_be_bare:
                cells = lines.taken[0].rstrip("\n").split(separator)
            else:
                raise document.error(f"a quote is misplaced or not closed ({error})", number) from None
            lines.keep_only_first()
        if cells is None:
            return
        if number > 1 or not EXCEL_HINT.match(lines.taken[0]):
            yield number, cells
        number += len(lines.taken)


class _Lines:
    """Remembers the lines of the current row, to give them back if its quote was only a character."""

    def __init__(self, lines: Iterable[str]) -> None:
        self.lines = iter(lines)
        self.taken: list[str] = []
        self.returned: deque[str] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.returned.popleft() if self.returned else next(self.lines)
        self.taken.append(line)
        return line

    def keep_only_first(self) -> None:
        self.returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]
