"""Which column of a table, or key of a record, holds the prose."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from ...runtime.terminal import say
from .document import Document
from .plain import without_markup

Field = tuple[str, str]  # a column's name, or the keys down to a value joined by dots, and the text there

SAMPLED_RECORDS = 1000
SAMPLED_CHARACTERS = 1 << 22
MOST_COLUMNS = 10_000
LISTED_COLUMNS = 30
PROSE_WORDS = 3  # in the mean cell
COUNTED_CHARACTERS = 300  # of a cell, in which words are counted
WORD = re.compile(r"[^\W\d_]\S*")
UNSPACED = re.compile(r"[\u3040-\u309f\u4e00-\u9fff]{4}|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{10}")
RECORD = re.compile(r"""(?:\[\s*)?\{\s*(?:"[^"\n]*"|'[^'\n]*')\s*:""")  # as JSON or Python writes it
TIME, YEAR = re.compile(r"\d:\d\d"), re.compile(r"\b(?:19|20)\d\d\b")
LONGEST_DATE = 50  # characters
TEXT_NAME = re.compile(
    r"(?:(?:full|raw|clean|plain|section|review|comment|tweet|article|body|self)?text|body|bodies|content"
    r"|review|comment|sentence|paragraph|para|p|document|article|tweet|message|token"
    r"|texte|texto|testo|tekst|текст|inhalt)s?"
)


def plain_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFC", name).casefold())


def names_text(name: str) -> bool:
    return bool(TEXT_NAME.fullmatch(plain_name(_last_key(name))))


def words_in(cell: str) -> int:
    return len(WORD.findall(cell, 0, COUNTED_CHARACTERS))


def _prose_words_in(cell: str) -> int:
    """A date or a record has none, and a script without spaces has one in a few characters."""
    if RECORD.match(cell) or (len(cell) <= LONGEST_DATE and TIME.search(cell) and YEAR.search(cell)):
        return 0
    return words_in(cell) + (0 if cell.isascii() else len(UNSPACED.findall(cell, 0, COUNTED_CHARACTERS)))


def _last_key(name: str) -> str:
    return name.rpartition(".")[2]


@dataclass
class Column:
    cells: int = 0  # that are not empty
    words: int = 0
    characters: int = 0

    @property
    def is_prose(self) -> bool:
        return self.cells > 0 and self.words >= PROSE_WORDS * self.cells


def survey(fields: Iterable[Field]) -> dict[str, Column]:
    columns: dict[str, Column] = {}
    for name, text in fields:
        if name not in columns:
            if len(columns) == MOST_COLUMNS:
                break
            columns[name] = Column()
        column = columns[name]
        if text and not text.isspace():
            column.characters += len(text)
            if column.cells < SAMPLED_RECORDS:
                column.cells += 1
                column.words += _prose_words_in(text)
    return columns


def first_fields(fields: Iterable[Field]) -> Iterator[Field]:
    """Enough to choose by."""
    size = 0
    for name, text in islice(fields, 100 * SAMPLED_RECORDS):
        yield name, text
        size += len(text)
        if size > SAMPLED_CHARACTERS:
            break


@dataclass(frozen=True)
class Choice:
    names: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()  # count wherever they are nested

    def __contains__(self, name: str) -> bool:
        return name in self.names or (bool(self.keys) and any(_has_key(name, key) for key in self.keys))

    def __str__(self) -> str:
        return ",".join(self.names + self.keys)


def _has_key(name: str, key: str) -> bool:
    return f".{key}." in f".{name}."


def choose(columns: dict[str, Column], document: Document, noun: str = "column") -> Choice:
    wanted = document.reading.column
    choice = _evident(columns) if wanted is None else _asked(columns, wanted, noun)
    listed = ", ".join(name or "(unnamed)" for name in islice(columns, LISTED_COLUMNS))
    listed += ", ..." if len(columns) > LISTED_COLUMNS else ""
    if choice is None and wanted is None:
        raise document.error(f"cannot tell which {noun} holds the text. Give --column with one of: {listed}")
    if choice is None:
        raise document.error(f"--column {wanted}: no such {noun}. Choose from: {listed}")
    if wanted is None and str(choice) not in document.findings.columns:  # once, however many files are alike
        for name, column in columns.items():
            if column.is_prose and names_text(name) and name not in choice:
                _say_left_out(name, choice, document, noun)
    return choice


def _say_left_out(name: str, choice: Choice, document: Document, noun: str) -> None:
    say(f"{document.name}: the {noun} {name} is left out. --column {choice},{name} adds it.", "yellow")


def _evident(columns: dict[str, Column]) -> Choice | None:
    prose = [name for name, column in columns.items() if column.is_prose]
    named = [name for name, column in columns.items() if column.cells and names_text(name)]
    for name in named:
        if plain_name(name) == "text" and name in prose:
            return Choice((name,))
    if len(columns) == 1 and (prose or not words_in(next(iter(columns)))):  # a lone `label` is no text
        return Choice(tuple(columns))
    if not prose:
        named = named or [name for name in columns if names_text(name)]
        return Choice(tuple(named)) if len(named) == 1 else None
    if any(plain_name(name) == "text" and not column.cells for name, column in columns.items()):
        return None  # its text may start below the sample
    longest = max(prose, key=lambda name: columns[name].characters)
    if [name for name in named if name in prose] == [longest] or (prose == [longest] and not named):
        return Choice((longest,))
    # Records that are kept under their ids.
    key = _last_key(longest)
    if names_text(key) and all(_last_key(name) == key for name in prose):
        return Choice(keys=(key,))
    return None


def _asked(columns: dict[str, Column], wanted: str, noun: str) -> Choice | None:
    """By name, by number or by a nested key. Commas separate several."""
    names, keys = [], []
    by_plain_name = {plain_name(name): name for name in reversed(columns)}
    for part in [wanted] if plain_name(wanted) in by_plain_name else map(str.strip, wanted.split(",")):
        if part in columns:
            names.append(part)
        elif plain_name(part) in by_plain_name:
            names.append(by_plain_name[plain_name(part)])
        elif noun == "column" and part.isdecimal() and 1 <= int(part) <= len(columns):
            names.append(list(columns)[int(part) - 1])
        elif any(_has_key(name, part) for name in columns):
            keys.append(part)
        else:
            return None
    return Choice(tuple(names), tuple(keys))


def read_fields(
    document: Document, fields: Callable[[], Iterator[Field]], noun: str, survey_all: bool = False
) -> Iterator[str]:
    """The prose among `fields`, which is called twice: to choose, and to read."""
    columns = survey(fields() if survey_all else first_fields(fields()))
    if not columns:
        return
    choice = choose(columns, document, noun)
    document.findings.add(column=str(choice))
    for name, text in fields():
        if name in choice:
            yield without_markup(text, document) + "\n"
        elif name not in columns and len(columns) < MOST_COLUMNS:
            columns[name] = Column()
            if document.reading.column is None and names_text(name):
                _say_left_out(name, choice, document, noun)
