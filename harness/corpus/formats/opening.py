"""Telling a file's format, and handing it to the reader of that format."""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO

from ...io.files import decompressed, naming_failures
from . import delimited, html_pages, plain, records, sheets, wikipedia, xml_files
from .document import PIECE, Document, format_by_name, is_clutter

Reader = Callable[[Document], Iterator[str]]

DEEPEST_ARCHIVE = 3
ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
UNREAD_STARTS = {
    b"%PDF-": "a PDF file. Save it as text",
    b"{\\rtf": "an RTF file. Save it as text",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Office file. Save it as .xlsx, CSV or text",
    b"version https://git-lfs": "a Git LFS pointer, not the file itself. Run git lfs pull",
}
PROLOGUE = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+", re.I | re.S)
JSON_START = re.compile(r'(\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:')
STRINGS_START = re.compile(r'\[\s*(\[\s*)?"(?:[^"\\\n]|\\.)*"\s*,\s*"')
PYTHON_START = re.compile(r"(\[\s*)?\{'\w+': ")
NESTED_START = re.compile(r"<[\w:.-]+(?: [^<>]*)?>\s*<([\w:.-]+)(?: [^<>]*)?>")
EXTRACTED_START = re.compile(r"<doc [^\n>]*>(?!\s*<(?!/doc))")


def read_prose(document: Document) -> Iterator[str]:
    """The file's text, ending with a newline, in pieces large enough to tokenise quickly."""
    batch, size = [], 0
    for piece in _read(document):
        batch.append(piece)
        size += len(piece)
        if size >= PIECE // 2:
            yield "".join(batch)
            batch, size = [], 0
    yield "".join(batch)


def _read(document: Document) -> Iterator[str]:
    if document.first_bytes.startswith(ZIP_STARTS):
        with _seekable(document) as file:
            yield from _read_zip(replace(document, file=file))
    elif document.first_bytes.startswith(b"PAR1\x15"):
        document.findings.files += 1
        with _seekable(document) as file:
            yield from records.read_parquet(replace(document, file=file))
    else:
        document.findings.files += 1
        _refuse_binary(document)
        yield from _reader_of_text(document)(document)
    yield "\n"


def _refuse_binary(document: Document) -> None:
    for magic, what in UNREAD_STARTS.items():
        if document.first_bytes.startswith(magic):
            raise document.error(what)
    if document.first_bytes[257:263] in (b"ustar\0", b"ustar ") and "\0" in document.start:
        raise document.error("a tar archive. Unpack it, and give the folder")
    start = document.start[:2000]
    # Text from a database may hold a stray NUL.
    if "\0" in start and ("\ufffd" in start or start.count("\0") > len(start) / 100):
        raise document.error(
            "a binary file, not text. If it is UTF-16 without a byte-order mark, give --encoding utf-16-le"
        )


def _reader_of_text(document: Document) -> Reader:
    start, named = document.start, format_by_name(document.name)
    prologue = PROLOGUE.match(start)
    root = re.match(r"<(?:\w+:)?([\w.-]+)", start[prologue.end() if prologue else 0 :])
    tag = root[1].lower() if root else ""
    if tag == "mediawiki":
        return wikipedia.read
    if tag in ("tei", "tei.2", "teicorpus"):
        return xml_files.read_tei
    if tag in ("html", "head", "body") or named == "HTML" or start[:14].lower() == "<!doctype html":
        return html_pages.read
    if start.startswith("<doc ") and (named != "XML" or EXTRACTED_START.match(start)):
        return plain.read_extracted
    if start.startswith("<?xml") or (named == "XML" and start) or _opens_elements(document):
        return xml_files.read_records
    if JSON_START.match(start) or STRINGS_START.match(start) or (named == "JSON" and start):
        return records.read_json
    if PYTHON_START.match(start):
        raise document.error("records as Python prints them. Save them with json.dumps")
    if (
        named in ("CSV", "TSV")
        or delimited.starts_with_header(document)
        or delimited.has_labelled_rows(document)
    ):
        return delimited.read
    return plain.read


def _opens_elements(document: Document) -> bool:
    """XML with no declaration. Text may start with `<s>`, `<unk>` or HTML's tags too."""
    nested = NESTED_START.match(document.start)
    if not nested or document.verbatim or plain.MARKUP.match(document.start):
        return False
    return f"</{nested[1]}>" in document.start


@contextmanager
def _seekable(document: Document) -> Iterator[IO[bytes]]:
    """Zip and parquet are read from their end, and each step back would decompress everything again."""
    document.file.seek(0)
    if isinstance(getattr(document.file, "raw", None), io.FileIO):
        yield document.file
        return
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(document.file, copy)
        yield copy


def _read_zip(document: Document) -> Iterator[str]:
    with zipfile.ZipFile(document.file) as archive:
        names = set(archive.namelist())
        if "xl/workbook.xml" in names:
            document.findings.files += 1
            yield from sheets.read(document)
            return
        if "[Content_Types].xml" in names or {"mimetype", "content.xml"} <= names:
            raise document.error("an office document. Save it as text, CSV or .xlsx")
        if document.depth == DEEPEST_ARCHIVE:
            raise document.error(f"archives lie more than {DEEPEST_ARCHIVE} deep. Unpack them")
        members = [member for member in archive.infolist() if _may_hold_text(member)]
        if {"mimetype", "META-INF/container.xml"} <= names:  # an EPUB book
            members = [member for member in members if format_by_name(member.filename) == "HTML"]
        if not members:
            raise document.error("holds no files of text")
        document.findings.add(format="zip")
        # In a folder's order, so that an archive gives the same ids packed and unpacked.
        for member in sorted(members, key=_parts):
            yield from _read_member(document, archive, member)


def _parts(member: zipfile.ZipInfo) -> list[str]:
    return [part for part in re.split(r"[/\\]", member.filename) if part not in (".", "..")]


def _may_hold_text(member: zipfile.ZipInfo) -> bool:
    return not member.is_dir() and not any(map(is_clutter, _parts(member)))


def _read_member(document: Document, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[str]:
    name = f"{document.name}/{member.filename}"
    with naming_failures(name):
        try:
            raw = archive.open(member)
        except RuntimeError as error:  # NotImplementedError is one, for a method such as Deflate64
            cause = "it is encrypted" if member.flag_bits & 1 else error
            raise document.error(f"cannot open {member.filename}: {cause}. Unpack the archive") from None
        with raw:
            start = raw.read(8)
            raw.seek(0)
            file = decompressed(raw, start, member.filename)
            yield from _read(replace(document, name=name, file=file, depth=document.depth + 1))
