"""Plain text, and the entities, tags and escapes that scraping leaves in it."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html.entities import html5

from .document import Document

LONGEST_TAG = 4000
DOC_TAG = re.compile(r'<doc [^\n]{0,2000}?">|</?doc\b[^\n>]{0,2000}>')  # a title may hold a >
ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|[A-Za-z][A-Za-z0-9]{1,31};)")
# What JSON and Python leave of accents and line breaks. `C:\new` and TeX's `\nu` stay.
ESCAPE = re.compile(
    r"\\(?:(?P<units>u[0-9a-fA-F]{4}(?:\\u[0-9a-fA-F]{4})*)|(?P<bytes>x[0-9a-f]{2}(?:\\x[0-9a-f]{2})+)"
    r"|[nr](?![a-z])(?:\\n)*|(?<=[.,;!?]\\)n)"
)
LABEL = re.compile(r"__label__\S+")  # fastText's

# Tags that can stand within a word, and those that cannot.
INLINE = (
    "a|abbr|b|bdi|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|nobr|q|s|small|span|strike|strong|sub|sup"
    "|tt|u|var|wbr"
)
BLOCK = (
    "article|blockquote|body|br|caption|center|dd|div|dl|dt|figcaption|figure|h[1-6]|head|hr|html|iframe|img"
    "|li|meta|nowiki|ol|p|poem|pre|ref|section|table|tbody|td|tfoot|th|thead|tr|ul"
    "|aside|audio|button|col|colgroup|embed|footer|form|header|input|label|link|main|nav|noscript|o:p|option"
    "|picture|source|svg|title|video"
)
# Only known names with well-formed attributes, so that `<unk>` and `a <b and c> d` stay.
VALUED = r"""\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<>]*'|[^\s"'<>]+)"""
BARE = r"\s+[\w:-]++(?!\s*=)"  # such as `hidden`, which counts only beside one with a value
ATTRIBUTES = rf"(?:(?:{BARE})*+{VALUED}(?:{VALUED}|{BARE})*+)?\s*/?"
MARKUP = re.compile(
    rf"<(?:/?(?:(?P<inline>{INLINE})|{BLOCK}){ATTRIBUTES}>"
    rf"|!--[^<>]{{0,{LONGEST_TAG}}}?-->"
    rf"|(?P<code>script|style){ATTRIBUTES}>.{{0,{LONGEST_TAG}}}?</(?P=code)>)",
    re.IGNORECASE | re.DOTALL,
)


def read(document: Document) -> Iterator[str]:
    document.findings.add(format="plain text")
    for piece in _cut_between_tags(document.pieces()):
        yield without_markup(piece, document)


def read_extracted(document: Document) -> Iterator[str]:
    document.findings.add(format="WikiExtractor text")
    for piece in _cut_between_tags(document.pieces()):
        yield without_markup(DOC_TAG.sub(" ", piece), document)


def without_markup(text: str, document: Document) -> str:
    """Entities are undone first, because they may hide tags."""
    if document.verbatim:
        return text
    if "&" in text:
        text = ENTITY.sub(_character, text)
    if "<" in text:
        text = MARKUP.sub(lambda tag: "" if tag["inline"] else " ", text.replace("</a><a ", "</a> <a "))
    if "\\" in text:
        text = ESCAPE.sub(_unescaped, text)
    return LABEL.sub("", text) if "_" in text else text


def _unescaped(escape: re.Match[str]) -> str:
    if escape["units"]:
        return json.loads(f'"{escape[0]}"')
    if escape["bytes"]:
        with suppress(UnicodeDecodeError):
            return bytes.fromhex(escape[0].replace("\\x", "")).decode()
        return escape[0]
    return " "


def _character(entity: re.Match[str]) -> str:
    name = entity[1]
    return html.unescape(f"&{name}") if name.startswith("#") else html5.get(name, f"&{name}")


def _cut_between_tags(pieces: Iterator[str]) -> Iterator[str]:
    rest = ""
    for piece in pieces:
        text = rest + piece
        tail = max(0, len(text) - LONGEST_TAG)
        cut = text.rfind("\n", tail) + 1
        if not cut:  # within a long line, before the last thing that may open a tag, or else an entity
            cut = max(text.rfind("<", tail), text.rfind("&lt;", tail))
            cut = text.rfind("&", tail) if cut < 0 else cut
            cut = len(text) if cut < 0 else cut
        yield text[:cut]
        rest = text[cut:]
    yield rest
