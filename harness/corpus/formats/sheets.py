"""Excel workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from ...errors import InputError
from ...runtime.terminal import say
from .document import Document
from .rows import Layout, Row, first_rows, lay_out, read_rows


def read(document: Document) -> Iterator[str]:
    """The sheet that has the most evident text, and every other with the same column."""
    from openpyxl import load_workbook

    document.findings.add(format="xlsx")
    with _naming_damage(document), warnings.catch_warnings(action="ignore"):  # they are about styles
        book = load_workbook(document.file, read_only=True, data_only=True)
    with closing(book):
        layouts: dict[str, Layout] = {}
        refusals: dict[str, InputError] = {}
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible" and (sample := first_rows(_rows(sheet, document))):
                try:
                    layouts[sheet.title] = lay_out(_padded(sample), document)
                except InputError as error:
                    refusals[sheet.title] = error
        # A sheet of notes is a single column, and must not stand in for a table that was refused.
        tables = [layout for layout in layouts.values() if layout.header and layout.width > 1]
        if refusals and not tables and (not layouts or document.reading.column is None):
            raise next(iter(refusals.values()))
        label = next((layout.label for layout in tables or layouts.values()), None)
        for title in [*layouts, *refusals]:
            if title in layouts and layouts[title].label == label:
                width = layouts[title].width
                rows = (
                    (line, (cells + [""] * width)[:width]) for line, cells in _rows(book[title], document)
                )
                yield from read_rows(rows, layouts[title], document)
            else:
                say(f"{document.name}: the sheet {title} is left out, as it has no column {label}", "yellow")


def _rows(sheet: Any, document: Document) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state them wrongly
    with _naming_damage(document):
        for line, cells in enumerate(sheet.iter_rows(), 1):
            yield (
                line,
                [
                    "" if cell.value is None or cell.data_type == "e" else unescape(str(cell.value))
                    for cell in cells
                ],
            )


def _padded(sample: list[Row]) -> list[Row]:
    width = max(place + 1 for _, cells in sample for place, cell in enumerate(cells) if cell)
    return [(line, (cells + [""] * width)[:width]) for line, cells in sample]


@contextmanager
def _naming_damage(document: Document) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl has no error class of its own
        raise document.error(f"not a readable Excel workbook ({error})") from None
