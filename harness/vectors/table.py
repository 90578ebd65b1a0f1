"""The CSV that we write for R, pandas and spreadsheets: a row a word, under `word,d0,d1,...`."""

import codecs
import csv
import re
from pathlib import Path

from ..embedding import Embedding
from ..io.escaping import as_cell
from ..queries.columns import are_column_names, column_names
from ..runtime.terminal import progress
from .delimited import Layout

ROWS_AT_ONCE = 10_000


def write(embedding: Embedding, path: Path) -> None:
    """Arrow quotes every word, and gives each number the fewest digits that read back exactly."""
    import pyarrow as pa
    import smart_open
    from pyarrow.csv import CSVWriter

    names = column_names(embedding)
    schema = pa.schema([("word", pa.string()), *((name, pa.float32()) for name in names)])
    with smart_open.open(path, "wb") as file, progress("Saving", len(embedding)) as advance:
        if not all(map(str.isascii, [*names, *embedding.words])):
            file.write(codecs.BOM_UTF8)  # without it, Excel assumes a legacy encoding
        with CSVWriter(file, schema) as writer:
            for start in range(0, len(embedding), ROWS_AT_ONCE):
                rows = slice(start, start + ROWS_AT_ONCE)
                words = [as_cell(word) for word in embedding.words[rows]]
                writer.write(pa.record_batch([words, *embedding.vectors[rows].T.copy()], schema))
                advance(len(words))


def layout_of(text: str) -> Layout | None:
    """If the text starts with our header, as we wrote it or as a spreadsheet saved it again."""
    header = re.match(r'"?word"?(?P<separator>[,;\t])(?P<names>"?d0[^\r\n]*)', text)
    if not header or text[header.end() :].lstrip("\r\n").startswith(header["separator"]):  # or no words
        return None
    names = next(csv.reader([header["names"]], delimiter=header["separator"]))
    if not are_column_names(names):
        return None
    return Layout(header["separator"], 2, 1 + len(names), word=0, numbers=slice(1, None), is_ours=True)
