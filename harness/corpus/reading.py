"""What a user says about how a corpus's files are to be read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    column: str | None = None  # of a table, or the key of a record, that holds the text
    encoding: str | None = None
