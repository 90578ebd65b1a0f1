"""The articles of a Wikipedia dump, in any language."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, iterparse

from .document import Document

FILES, CATEGORIES = "6", "14"  # the keys of these namespaces in every wiki
REDIRECT = re.compile(r"\s*#(redirect|[^\W\d]+\s*:?\s*\[\[[^\]]*\]\]\s*$)", re.IGNORECASE | re.MULTILINE)
# A wiki also accepts names that its dump does not list, so these two go by the link's form.
PICTURE = re.compile(r"\[\[[^\s:|\[\]]+:(?=[^|\[\]]+\.(?:jpe?g|png|svg|gif|tiff?)\s*[|\]])", re.IGNORECASE)
FILING = re.compile(r"^(?:\[\[(?!File:)[^\s:|\[\]]+:[^\s\[\]][^\[\]]*\]\] *)+$", re.MULTILINE)


def read(document: Document) -> Iterator[str]:
    from gensim.corpora.wikicorpus import filter_wiki

    document.findings.add(format="Wikipedia dump")
    namespaces: dict[str | None, str] = {}
    for element in _elements(document):
        if element.tag.endswith("siteinfo"):
            namespaces = {each.get("key"): each.text or "" for each in element.iterfind(".//{*}namespace")}
        elif element.findtext("{*}ns", "0") == "0" and element.find("{*}redirect") is None:
            markup = element.findtext("{*}revision/{*}text")
            if markup and not REDIRECT.match(markup):
                yield f"{element.findtext('{*}title', '')}\n{filter_wiki(_in_english(markup, namespaces))}\n"


def _elements(document: Document) -> Iterator[Element]:
    """The site's description and each page. gensim's `extract_pages` drops the former."""
    try:
        with document.text() as text:
            events = iterparse(text, ("start", "end"))
            _, root = next(events)
            for event, element in events:
                if event == "end" and element.tag.rpartition("}")[2] in ("page", "siteinfo"):
                    yield element
                    root.clear()
    except ParseError as error:
        raise document.error(f"the Wikipedia dump is not well-formed XML ({error})") from None


def _in_english(markup: str, namespaces: dict[str | None, str]) -> str:
    """gensim knows links to files and categories only by their English names."""
    if namespaces.get(CATEGORIES) == "Category":
        return markup
    for key, english in (FILES, "File"), (CATEGORIES, "Category"):
        if local := namespaces.get(key):
            markup = re.sub(rf"(?i)\[\[\s*{re.escape(local)}\s*:", f"[[{english}:", markup)
    return FILING.sub("", PICTURE.sub("[[File:", markup))
