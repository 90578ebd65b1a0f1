"""Records with keys, which may be nested: JSON, JSON lines and parquet."""

import json
import re
from collections.abc import Iterator
from typing import Any

from .columns import Field, choose, first_fields, read_fields, survey
from .document import PIECE, Document
from .plain import without_markup

LONGEST_LIST = 10_000  # values that are held at a time
DEEPEST = 200
PARQUET_ROWS = 256  # at a time; a row may be a whole book
SPACE = re.compile(r"\s")
# Python writes it for a gap, though it is no JSON.
NOT_A_NUMBER = re.compile(r'(?:(?<=[^\\]": )|(?<=[^\\]":))NaN(?=\s*[,}])')


def _fields(value: Any, name: str = "", in_list: bool = False) -> Iterator[Field]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _fields(inner, _nested(name, key))
    elif not isinstance(value, list):
        yield name, value if isinstance(value, str) else ""
    elif any(isinstance(item, dict | list) for item in value):
        for item in value:
            yield from _fields(item, name, in_list=True)
    else:
        yield from _list_fields(value, name, in_list)


def _list_fields(values: list[Any], name: str, in_list: bool) -> Iterator[Field]:
    """A list of plain values is a sentence's tokens, a row of cells, or paragraphs."""
    texts = [value if isinstance(value, str) else "" for value in values]
    if not any(map(SPACE.search, texts)):
        yield name, " ".join(texts)
    elif in_list:
        yield from ((f"{name}[{place}]", text) for place, text in enumerate(texts, 1))
    else:
        yield from ((name, text) for text in texts)


def _nested(name: str, key: str) -> str:
    if key.isdecimal():  # a row's number, as pandas writes it
        return name
    return f"{name}.{key}" if name else key


def read_json(document: Document) -> Iterator[str]:
    if _has_a_record_a_line(document):
        document.findings.add(format="JSON lines")
        yield from read_fields(document, lambda: _line_fields(document), "key")
    else:
        document.findings.add(format="JSON")
        # It may hold one whole column after another, so its start does not show them all.
        yield from read_fields(document, lambda: _streamed_fields(document), "key", survey_all=True)


def _has_a_record_a_line(document: Document) -> bool:
    """Then Python's parser reads it, which is faster and more lenient than the streaming one."""
    with document.text() as text:
        lines = (line for line in iter(lambda: text.readline(PIECE), "") if not line.isspace())
        first = next(lines, "")
        if not first.endswith("\n") or not next(lines, ""):
            return False
    try:
        json.loads(first, strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def _line_fields(document: Document) -> Iterator[Field]:
    decode = json.JSONDecoder(strict=False).decode
    for number, line in enumerate(document.lines(), 1):
        if line.isspace():
            continue
        try:
            yield from _fields(decode(line.lstrip("\ufeff")), in_list=True)
        except (ValueError, RecursionError) as error:
            raise document.error(f"not valid JSON ({getattr(error, 'msg', error)})", number) from None


def _events(document: Document) -> Iterator[tuple[str, Any]]:
    import ijson

    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    number, ended = 1, False
    with document.text() as text:
        try:
            # A line at a time, because the parser's errors name no line.
            for line in iter(lambda: text.readline(PIECE // 8), ""):
                number += ended
                ended = line.endswith("\n")
                parser.send((NOT_A_NUMBER.sub("null", line) if "NaN" in line else line).encode())
                yield from events
                events.clear()
            parser.close()
        except ijson.JSONError as error:
            cause = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            raise document.error(f"not valid JSON ({cause.splitlines()[0]})", number) from None
    yield from events


def _streamed_fields(document: Document) -> Iterator[Field]:
    """What `_fields` gives, without holding the document."""
    around: list[tuple[str, bool]] = []  # the name of each open container, and whether it is a list
    name = ""
    values: list[Any] = []
    for event, value in _events(document):
        in_list = bool(around) and around[-1][1]
        is_value = event in ("string", "number", "null", "boolean")
        if values and (not is_value or len(values) == LONGEST_LIST):
            yield from _list_fields(values, name, len(around) > 1 and around[-2][1])
            values = []
        if is_value and in_list:
            values.append(value)
        elif is_value:
            yield name, value if event == "string" else ""
        elif event == "map_key":
            name = _nested(around[-1][0], value)
        elif event in ("start_map", "start_array"):
            around.append((name, event == "start_array"))
            if len(around) > DEEPEST:
                raise document.error(f"its records are nested more than {DEEPEST} deep")
        else:
            name = around.pop()[0]


def read_parquet(document: Document) -> Iterator[str]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    document.findings.add(format="parquet")
    try:
        table = ParquetFile(document.file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        columns = survey(first_fields(_parquet_fields(table, names)))
        if not columns:
            return
        choice = choose(columns, document)
        document.findings.add(column=str(choice))
        chosen = [name for name in columns if name in choice]
        needed = [
            top
            for top in names
            if any(name == top or name.startswith((f"{top}.", f"{top}[")) for name in chosen)
        ]
        for name, text in _parquet_fields(table, needed):
            if name in choice:
                yield without_markup(text, document) + "\n"
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        raise document.error(f"the parquet file is damaged or cut short ({error})") from None


def _parquet_fields(table: Any, names: list[str]) -> Iterator[Field]:
    import pyarrow

    for batch in table.iter_batches(PARQUET_ROWS, columns=names, use_threads=False):
        # Dates are never text, and not all of them fit Python's types.
        columns = [
            [None] * len(column) if pyarrow.types.is_primitive(column.type) else column.to_pylist()
            for column in batch.columns
        ]
        for row in zip(*columns, strict=True):
            for name, value in zip(batch.schema.names, row, strict=True):
                yield from _fields(value, name)
