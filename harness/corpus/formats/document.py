"""One file of a corpus, on disk or in an archive, and its decoding."""

import codecs
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import IO

from ...errors import InputError
from ...io.files import WESTERN, assumed_encoding, decoded, is_utf8, marked_encoding
from ...runtime.terminal import say
from ..reading import Findings, Reading

PIECE = 1 << 19  # characters read at a time, so a line of any length fits in memory
START_BYTES = 1 << 16  # by which a format is known
LONGEST_RECORD = 1 << 24  # characters
COMPRESSED = (".gz", ".bz2", ".xz")
SUFFIXES = {
    "CSV": (".csv",),
    "TSV": (".tsv", ".tab"),
    "JSON": (".json", ".jsonl", ".ndjson"),
    "XML": (".xml", ".tei"),
    "HTML": (".html", ".htm", ".xhtml"),
}
GARBLED = re.compile("[ÃÐÑ][\u0080-\u009f\u00a1-\u00bfŸ]|â€")  # what accents, Cyrillic and quotes turn into
FEWEST_GARBLED = 3
CLUTTER_NAMES = ("__macosx", "thumbs.db", "desktop.ini")
CLUTTER_SUFFIXES = (
    ".jpg",
    ".jpeg",
    ".png",
    ".gif",
    ".svg",
    ".webp",
    ".ico",
    ".css",
    ".woff",
    ".woff2",
    ".js",
    ".js.download",
)


def format_by_name(name: str) -> str:
    path = PurePath(name.lower())
    suffix = PurePath(path.stem).suffix if path.suffix in COMPRESSED else path.suffix
    return next((format for format, suffixes in SUFFIXES.items() if suffix in suffixes), "")


def is_clutter(name: str) -> bool:
    """Hidden files, what macOS, Windows and Office leave in folders, and a page's pictures and scripts."""
    name = name.lower()
    return name.startswith((".", "~$")) or name in CLUTTER_NAMES or name.endswith(CLUTTER_SUFFIXES)


@dataclass
class Document:
    name: str
    file: IO[bytes]  # decompressed
    reading: Reading
    findings: Findings
    verbatim: bool  # its tokens are ready-made, so & and < are not markup
    depth: int = 0  # how many archives it lies within

    @cached_property
    def first_bytes(self) -> bytes:
        self.file.seek(0)
        return self.file.read(START_BYTES)

    @cached_property
    def start(self) -> str:
        """Its first text, decoded leniently: enough to know the format by."""
        encoding = marked_encoding(self.first_bytes) or self.reading.encoding or "utf-8"
        return self.first_bytes.decode(encoding, "replace").lstrip("\ufeff \t\r\n")

    @cached_property
    def encoding(self) -> str:
        encoding = marked_encoding(self.first_bytes) or self._stated_encoding()
        if not encoding:
            encoding = assumed_encoding(self.file)
            if encoding == WESTERN:
                self._note_assumption()
                return encoding
        self.findings.add(encoding=encoding)
        if encoding == "UTF-8":
            self._note_garbling()
        return encoding

    def _stated_encoding(self) -> str | None:
        """A folder may mix UTF-8 with a code page, and a scraper's UTF-8 keeps the page's old declaration."""
        stated = self.reading.encoding or self._declared_encoding()
        if stated and not codecs.lookup(stated).name.startswith("utf") and is_utf8(self.file):
            return "UTF-8"
        return stated

    def _note_garbling(self) -> None:
        if self.findings.has_garbled:
            return
        found = GARBLED.findall(self.first_bytes.decode(errors="ignore"))
        if len(found) >= FEWEST_GARBLED:
            say(
                f"{self.name}: holds {found[0]} and the like, as if UTF-8 was once read as {WESTERN} and "
                "saved again. Such words are trained garbled. A tool such as ftfy repairs them.",
                "yellow",
            )
            self.findings.has_garbled = True

    def _note_assumption(self) -> None:
        if not self.findings.has_assumed:
            say(f"{self.name}: not UTF-8, so {WESTERN} is assumed. --encoding names another.", "yellow")
            self.findings.has_assumed = True
            self.findings.encodings.insert(0, f"{WESTERN} (assumed; --encoding names another)")

    def _declared_encoding(self) -> str | None:
        if not self.start.startswith("<") or self.start.startswith("<doc "):
            return None
        from charset_normalizer.utils import any_specified_encoding

        tags = b" ".join(
            tag.partition(b">")[0]
            for tag in self.first_bytes.lower().split(b"<")
            if tag.startswith((b"?xml ", b"meta "))
        )
        declared = any_specified_encoding(tags) or ""
        if declared.startswith("utf") or declared == "ascii":  # UTF-16 could not have been read this far
            return "UTF-8"
        return WESTERN if declared in ("latin_1", "cp1252") else declared  # as browsers take Latin-1

    def text(self) -> AbstractContextManager[IO[str]]:
        advice = "Repair that line, or name the file's encoding with --encoding"
        return decoded(self.file, self.encoding, self.name, advice)

    def pieces(self) -> Iterator[str]:
        with self.text() as text:
            yield from iter(lambda: text.read(PIECE), "")

    def lines(self) -> Iterator[str]:
        with self.text() as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_RECORD), ""), 1):
                if len(line) == LONGEST_RECORD:
                    raise self.error(f"a record runs past the limit of {LONGEST_RECORD:,} characters", number)
                yield line

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")
