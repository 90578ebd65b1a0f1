"""Telling from the first rows of a text file how they are separated, and where header and words are."""

import io
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from statistics import median, median_high

from ..errors import InputError
from ..io.tables import TableRow, number
from . import delimited, table
from .delimited import Layout

SAMPLED_ROWS = 30
SEPARATORS = "\t ;,"  # a tie goes to the earlier, since a comma may be a decimal one
COUNTS = re.compile(r"\s*[1-9]\d*[ \t]+\d+[ \t\r]*\n")  # word2vec's header
NUMBER = re.compile(r"\s*[-+\u2212]?((\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d+)?|nan|inf)\s*", re.IGNORECASE)
WORD_HEADERS = re.compile(
    r"|(word|token|term|key|name|node|index|id|label|vocab)s?|unnamed: 0", re.IGNORECASE
)


def has_vectors(start: bytes) -> bool:
    text = _decoded(start)
    if COUNTS.match(text):
        return True
    sample = _sample(text)[1]
    usual = _usual_count(sample)
    return usual > 1 and 3 * sum(_count_numbers(row) == usual for row in sample) >= 2 * len(sample)


def find(path: Path, start: bytes) -> tuple[Layout | None, list[str]]:
    """The table's layout, with notes on what was guessed. None leaves the file to word2vec's reader."""
    text = _decoded(start)
    if COUNTS.match(text):
        return None, []
    if layout := table.layout_of(text):
        return layout, []
    separator, sample = _sample(text)
    if not _usual_count(sample):
        return None, []
    # A title or comment has few of a row's cells.
    width = median_high(len(row.cells) for row in sample)
    titles = (
        0 if separator == " " else next(n for n, row in enumerate(sample) if len(row.cells) > 1 or width < 3)
    )
    first, *others = sample[titles:]
    header = first.cells if others and _is_header(first.cells, others, separator) else None
    body = others if header else [first, *others]
    width = median_high(len(row.cells) for row in body)
    columns = list(zip(*(row.cells for row in body if len(row.cells) == width), strict=True))
    place = f"{path}, line {body[0].line}"

    is_quoted = all(line.startswith('"') for line in text.split("\n")[:SAMPLED_ROWS] if line.strip())
    is_plain = separator.isspace() and not (header or titles or is_quoted)
    if is_plain and (separator == " " or not _are_numbers(columns[0])):
        _refuse_wordless(columns, place)
        return None, []
    if _usual_count(body) < 2:
        return None, []
    word, numbers = _places(columns, header, place)
    if not any(columns[word]):
        raise InputError(f"{place}: it has no words: column {word + 1} is empty")
    if is_plain and word == 0:
        return None, []
    if sum(bool(re.search(r"[\t ;]-?\d*\.\d+$", cell)) for cell in columns[word]) > len(body) / 2:
        raise InputError(
            f"{place}: {columns[word][0]!r} is a word and a number. Use one separator throughout"
        )
    notes = [f"Line {row.line} is taken for a title." for row in sample[:titles]]
    if header and len(header) == width and not WORD_HEADERS.fullmatch(header[word].strip()):
        notes.append(f"Line {first.line} is taken for a header, and {header[word]!r} for the words' column.")
    return Layout(separator, body[0].line, width, word, numbers), notes


def _decoded(start: bytes) -> str:
    lines = delimited.as_text(io.BytesIO(start), start)
    lines.reconfigure(errors="replace")  # the sample can end within a character
    return "".join(islice(lines, 100 * SAMPLED_ROWS))


def _sample(text: str) -> tuple[str, list[TableRow]]:
    """The separator that finds most numbers in a row, and the first rows as it cuts them."""
    samples: dict[str, list[TableRow]] = {}
    for separator in SEPARATORS:
        samples[separator] = []
        with suppress(InputError):  # the rows before a bad quote still count
            for row in islice(delimited.rows(Path(), io.StringIO(text, ""), separator), SAMPLED_ROWS):
                samples[separator].append(row)
    return max(samples.items(), key=lambda item: _usual_count(item[1]))


def _usual_count(sample: list[TableRow]) -> int:
    return median_high([_count_numbers(row) for row in sample] or [0])


def _count_numbers(row: TableRow) -> int:
    """One cell is left for the word."""
    return min(sum(map(_is_number, row.cells)), len(row.cells) - 1)


def _is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def _are_numbers(column: tuple[str, ...]) -> bool:
    return 2 * sum(map(_is_number, column)) > len(column)


def _are_whole(cells: tuple[str, ...] | list[str]) -> bool:
    return all(cell.strip().isdecimal() for cell in cells)


def _is_header(cells: list[str], others: list[TableRow], separator: str) -> bool:
    """Whether it names or numbers the columns. R and pandas can leave out the first."""
    width = median_high(len(row.cells) for row in others)
    if not any(map(_is_number, cells[1:])):
        fits = len(cells) in (width - 1, width) or (separator != " " and len(cells) < width)
        return fits and len(set(cells)) == len(cells) > 1
    if not cells[0] and list(map(number, cells[1:])) == list(range(width - 1)):  # also as 0.0, 1.0
        return True
    numbered = [int(cell) for cell in cells if cell.strip().isdecimal()]
    names = [cell.strip() for cell in cells if not cell.strip().isdecimal()]
    if len(cells) not in (width - 1, width) or len(numbered) < 2 or any(map(_is_number, names)):
        return False
    if names and not cells[0] and separator != " ":
        return len(set(numbered)) == len(numbered)
    if numbered[0] > 1 or numbered != list(range(numbered[0], numbered[0] + len(numbered))):
        return False
    if len(cells) < width or (names and all(map(WORD_HEADERS.fullmatch, names))):
        return True
    # In a small file, `cat 1 2 3` is a word and its vector.
    has_decimals = all(not _are_whole(row.cells[1:]) for row in others)
    is_like_pandas = numbered[0] == 0 and (len(numbered) > 2 or not separator.isspace())
    return has_decimals and (len(numbered) > 3 or is_like_pandas)


def _places(columns: list[tuple[str, ...]], header: list[str] | None, place: str) -> tuple[int, slice]:
    """The column of words, and those of numbers. The words come first or last, maybe after row numbers."""
    width = len(columns)
    names = header if header and len(header) == width else None
    is_unnamed = header is not None and (names is None or not names[0].strip())
    counts_rows = columns[0] in (tuple(str(n + base) for n in range(len(columns[0]))) for base in (0, 1))
    has_index = _are_whole(columns[0]) and (is_unnamed or counts_rows)
    texts = [index for index, column in enumerate(columns) if not _are_numbers(column)]
    if texts == [0]:
        return 0, slice(1, None)
    if texts == [1] and _are_whole(columns[0]):
        return 1, slice(2, None)
    if texts == [width - 1]:
        return width - 1, slice(1 if has_index else 0, -1)
    if texts:
        listed = ", ".join(repr(names[index]) if names else str(index + 1) for index in texts[:5])
        raise InputError(f"{place}: text in columns {listed}. Keep one column of words, before the numbers")
    # Words that are numbers, such as the ids of a graph's nodes, can also follow the row numbers.
    if has_index and header and _are_whole(columns[1]) and not all(map(_are_whole, columns[2:])):
        return 1, slice(2, None)
    _refuse_wordless(columns, place)
    return 0, slice(1, None)


def _refuse_wordless(columns: list[tuple[str, ...]], place: str) -> None:
    """Numbers can be words, as ids and codes are, but not where they look like the other coordinates."""
    if not all(map(_is_number, columns[0])):
        return
    firsts = [number(cell) or 0.0 for cell in columns[0]]
    largest = max((abs(number(cell) or 0.0) for column in columns[1:] for cell in column), default=0.0)
    repeats = 2 * len(set(columns[0])) <= len(firsts)
    unlike_ids = 4 * sum(value < 0 or not value.is_integer() for value in firsts) > len(firsts)
    if (repeats or unlike_ids) and median(map(abs, firsts)) <= 2 * largest:
        raise InputError(
            f"{place}: it has no words: its rows start with a coordinate ({columns[0][0].strip()}). "
            "Put each word before its row: for the Embedding Projector, `paste metadata.tsv vectors.tsv`. "
            "If these numbers are the words, add word2vec's first line, the counts of words and dimensions"
        )
