"""What a token is: a letter or digit and the letters, digits and marks that follow it."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any

# Unicode's general categories, by their first letter.
STARTS_A_TOKEN, CONTINUES_A_TOKEN = "LN", "M"


@dataclass(frozen=True)
class TokenRule:
    tokens: str = "words"  # words, spaces, or a regular expression that matches one token
    keep_case: bool = False
    language: str = ""  # its code, unless it is English


def normal_form(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def tokens_of(text: str) -> list[str]:
    """In their own letter case. Whole corpora go through the far faster `Tokeniser`."""
    return _pattern().findall(normal_form(text))


@cache
def _pattern() -> Any:
    import regex

    first = "".join(rf"\p{{{category}}}" for category in STARTS_A_TOKEN)
    later = "".join(rf"\p{{{category}}}" for category in CONTINUES_A_TOKEN)
    return regex.compile(f"[{first}][{first}{later}]*")
