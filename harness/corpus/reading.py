"""What a user says about how a corpus's files are to be read, and what the readers then found."""

from dataclasses import dataclass, field

from ..errors import InputError

LISTED = 4  # formats, columns or encodings in a summary


@dataclass(frozen=True)
class Reading:
    column: str | None = None  # of a table, or the key of a record, that holds the text
    encoding: str | None = None

    def check(self) -> None:
        if self.column is not None and not self.column.strip():
            raise InputError("--column is empty. Give the name or the number of the column of text")
        if self.encoding is not None:
            try:
                b"text".decode(self.encoding, "ignore")
            except (LookupError, ValueError):
                raise InputError(
                    f"--encoding {self.encoding}: no such encoding. Give one of Python's names, such as "
                    "utf-8, utf-16-le, cp1252, cp1251, latin2 or shift_jis"
                ) from None


@dataclass
class Findings:
    """Each list is in order of appearance, without repeats."""

    files: int = 0  # those within archives included
    formats: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    encodings: list[str] = field(default_factory=list)
    has_assumed: bool = False  # a code page that nobody named
    has_garbled: bool = False  # text that was saved after a wrong decoding

    def add(self, format: str = "", column: str = "", encoding: str = "") -> None:
        for known, value in (self.formats, format), (self.columns, column), (self.encodings, encoding):
            if value and value not in known and len(known) <= LISTED:
                known.append(value)

    def check_applied(self, reading: Reading, name: str) -> None:
        """Refuse an option that no file had a use for."""
        formats = _listed(self.formats)
        if reading.column is not None and not self.columns:
            raise InputError(
                f"{name}: --column {reading.column} does not apply: this is {formats}, with no table or "
                "records. A table's name should end in .csv or .tsv"
            )
        if reading.encoding is not None and not self.encodings:
            raise InputError(f"{name}: --encoding {reading.encoding} does not apply: {formats} has its own")

    def __str__(self) -> str:
        parts = [f"{self.files:,} file{'' if self.files == 1 else 's'}", _listed(self.formats)]
        if self.columns:
            parts.append(f"column {_listed(self.columns)}")
        if self.encodings:
            parts.append(_listed(self.encodings))
        return ", ".join(parts)


def _listed(values: list[str]) -> str:
    return " + ".join(values[:LISTED]) + (" + ..." if values[LISTED:] else "")
