"""XML: the body of a TEI text, or the prose among other XML's elements."""

import re
from collections.abc import Iterator
from html.entities import html5
from typing import Any
from xml.parsers import expat

from .columns import Field, read_fields
from .document import PIECE, Document
from .plain import INLINE

# An event is a start with its attributes, an end, or text.
Event = tuple[str, str, dict[str, str]]
NO_ATTRIBUTES: dict[str, str] = {}
DEEPEST = 1000

TEI_BLOCKS = {
    "p",
    "ab",
    "head",
    "l",
    "lg",
    "div",
    "item",
    "cell",
    "u",
    "sp",
    "speaker",
    "stage",
    "body",
    "trailer",
}
TEI_BLOCKS |= {"label", "opener", "closer", "salute", "signed", "dateline", "addrLine", "byline", "epigraph"}
TEI_SPACING = {"w", "s", "lb", "cb", "gap", "space"}
TEI_NOT_PROSE = {"teiHeader", "front", "back", "note", "fw", "del", "rdg", "figDesc", "desc", "formula"}
TEI_REPLACED = {"sic", "orig", "abbr"}  # within a choice, beside the editor's reading
WITHIN_A_LINE = {*INLINE.split("|"), "hi", "emph", "emphasis", "italic", "bold"} - {"s", "q", "code"}

# Characters that XML cannot hold stand for a printed line's end: one within a word, and any other.
JOIN, LINE_END = "\x01", "\x02"
BROKEN_WORD = re.compile(f"(?:[-¬\u00ad] ?)?{JOIN} ?|[-¬\u00ad] ?{LINE_END} ?(?=(\\w))")
WHITE_SPACE = re.compile(r"[ \t\n]{2,}|[\t\n]")


def _events(document: Document) -> Iterator[Event]:
    """Expat opens no file and no address unless given a handler that does, and caps entity expansion."""
    events: list[Event] = []
    parser: Any = expat.ParserCreate()
    parser.buffer_text = True
    parser.UseForeignDTD(True)  # so that &auml; and its like reach the handler below
    parser.SkippedEntityHandler = lambda name, _: events.append(
        ("text", html5.get(f"{name};", " "), NO_ATTRIBUTES)
    )
    parser.StartElementHandler = lambda tag, values: events.append(("start", tag.rpartition(":")[2], values))
    parser.EndElementHandler = lambda tag: events.append(("end", tag.rpartition(":")[2], NO_ATTRIBUTES))
    parser.CharacterDataHandler = lambda text: events.append(("text", text, NO_ATTRIBUTES))
    try:
        for index, piece in enumerate(document.pieces()):
            parser.Parse(piece if index else _without_indent(piece), False)
            yield from events
            events.clear()
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise document.error(f"not well-formed XML ({expat.ErrorString(error.code)})", error.lineno) from None
    yield from events


def _without_indent(start: str) -> str:
    """Nothing may stand before the declaration. Moving it keeps the lines' numbers."""
    return re.sub(r"\A(\s+)(<\?xml .*?\?>)", r"\2\1", start)


def read_tei(document: Document) -> Iterator[str]:
    document.findings.add(format="TEI")
    around: list[str] = []
    skipped = bodies = size = 0
    has_body = False
    block: list[str] = []
    for kind, value, attributes in _events(document):
        if kind == "text":
            if bodies and not skipped and not (around[-1] == "choice" and value.isspace()):
                block.append(value)
                size += len(value)
            if size > PIECE:
                yield _tei_line(block)
                block, size = [], 0
            continue
        if kind == "end":
            around.pop()
        step = 1 if kind == "start" else -1
        if skipped or value in TEI_NOT_PROSE or (value in TEI_REPLACED and around[-1:] == ["choice"]):
            skipped += step
        elif value in TEI_BLOCKS or value.startswith("div"):
            bodies += step if value == "body" else 0
            has_body = has_body or bodies > 0
            yield _tei_line(block) + "\n"
            block, size = [], 0
        elif bodies and attributes.get("break") == "no":
            block.append(JOIN)
        elif bodies and kind == "start" and value in TEI_SPACING:
            block.append(LINE_END if value == "lb" else " ")
        if kind == "start":
            around.append(value)
    if not has_body:
        raise document.error("TEI with no <body>, where its text would be")


def _tei_line(block: list[str]) -> str:
    """The file's own line breaks are layout. A word that print broke across lines is made whole."""
    text = WHITE_SPACE.sub(" ", "".join(block))
    if JOIN in text or LINE_END in text:
        text = text.replace(f" {JOIN}", JOIN)
        text = BROKEN_WORD.sub(lambda end: "-" if end[1] and not end[1].islower() else "", text)
    return text.replace(LINE_END, " ")


def read_records(document: Document) -> Iterator[str]:
    document.findings.add(format="XML")
    yield from read_fields(document, lambda: _fields(document), "element")


def _opens_text(tag: str, parent: str) -> bool:
    return bool(parent) and (tag in WITHIN_A_LINE or parent.rpartition(".")[2] in ("p", "para", "paragraph"))


def _fields(document: Document) -> Iterator[Field]:
    """Each element's text and attributes. An element that stands within text belongs to that text."""
    names = [""]
    inline = size = 0  # how many elements are open within the text, and its length
    text: list[str] = []
    for kind, value, attributes in _events(document):
        if kind == "text":
            if text or not value.isspace():
                text.append(value)
                size += len(value)
            if size > PIECE and " " in value:
                whole, _, rest = "".join(text).rpartition(" ")
                yield names[-1], WHITE_SPACE.sub(" ", whole)
                text, size = [rest], len(rest)
        elif inline or (kind == "start" and (text or _opens_text(value, names[-1]))):
            inline += 1 if kind == "start" else -1
            if value not in WITHIN_A_LINE:
                text.append(" ")
        elif kind == "start":
            names.append(f"{names[-1]}.{value}" if names[-1] else value)
            if len(names) > DEEPEST:
                raise document.error(f"its elements are nested more than {DEEPEST:,} deep")
            for key, attribute in attributes.items():
                if not key.startswith(("xml", "xsi:")):
                    yield f"{names[-1]}.{key}", attribute
        else:
            name = names.pop()
            if text:
                yield name, WHITE_SPACE.sub(" ", "".join(text))
            text, size = [], 0
