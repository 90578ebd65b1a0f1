"""HTML: the text of a page's body, a block a line."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from .document import Document
from .plain import INLINE

WITHIN_A_LINE = {*INLINE.split("|"), "time", "label", "ruby", "samp", "data", "acronym", "o:p"}
SPACING = {"br", "img"}
# The head itself may never be closed, so what it holds is skipped instead.
NOT_PROSE = {
    "title",
    "script",
    "style",
    "noscript",
    "template",
    "svg",
    "math",
    "nav",
    "select",
    "button",
    "rt",
    "xml",
}
# One of these that is never closed ends with the division around it, as it does in a browser.
ENDED_BY_PARENT = {"nav", "button", "svg"}
DIVISIONS = {"div", "header", "aside", "section", "form"}
LINE_BREAKS = re.compile(r"[\n\t]")


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[str] = []
        self.skipped: list[str] = []  # the open element that holds no prose, as often as it is nested
        self.divisions = 0  # that are open within it
        self.preformatted = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self.skipped and tag in DIVISIONS:
            self.divisions += 1
        if tag in (self.skipped or NOT_PROSE):
            self.skipped.append(tag)
        elif tag == "pre":
            self.preformatted = True
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self.skipped or (tag == "ruby" and "rt" in self.skipped):
            self.skipped.pop()
            self.divisions = self.divisions if self.skipped else 0
        elif self.skipped and tag in DIVISIONS:
            if self.divisions:
                self.divisions -= 1
            elif self.skipped[0] in ENDED_BY_PARENT:
                self.skipped.clear()
        elif tag == "pre":
            self.preformatted = False
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self.skipped:
            self.found.append(data if self.preformatted else LINE_BREAKS.sub(" ", data))

    def _separate(self, tag: str) -> None:
        if not self.skipped and tag not in WITHIN_A_LINE and tag != "rt":
            self.found.append(" " if tag in SPACING or tag in NOT_PROSE else "\n")


def read(document: Document) -> Iterator[str]:
    document.findings.add(format="HTML")
    page = _Page()
    try:
        for piece in document.pieces():
            page.feed(piece)
            yield "".join(page.found)
            page.found.clear()
        page.close()
    except AssertionError as error:  # how the parser refuses a declaration that it does not know
        raise document.error(f"not readable HTML ({error})", page.getpos()[0]) from None
    yield "".join(page.found)
