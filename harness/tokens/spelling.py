"""When two spellings are one word. Each function takes one word, or many with a line each."""

import re
import unicodedata
from numbers import Integral
from typing import Any

# The soft hyphen, the word joiner in its two forms, and the marks of direction.
INVISIBLE = "\u00ad\u2060\ufeff\u200e\u200f\u061c"
# The zero-width non-joiner and joiner, and Mongolian's vowel separator.
JOINERS = "\u200c\u200d\u180e"
# In each of these, the first character stands for the others.
APOSTROPHES = "'\u2019\u2018\u02bc\u00b4\u2032\uff07\u05f3`"
MIDDLE_DOTS = "\u00b7\u0387\u2027"
GERSHAYIM = '"\u05f4'
# Armenian writes its stress, exclamation and question marks inside the word.
INTONATION = "\u055b\u055c\u055e"

DOTLESS_I = frozenset({"tr", "az", "crh", "gag"})  # the languages in which I is the capital of a dotless i
VIRAMA = 9  # its combining class

# The long s of old print and the ligatures of PDF files are only shapes of the usual letters.
SHAPES = "\u017f\ufb00\ufb01\ufb02\ufb03\ufb04\ufb05\ufb06"

REPLACEMENTS = dict.fromkeys(INVISIBLE + INTONATION, "")
REPLACEMENTS |= {shape: unicodedata.normalize("NFKC", shape) for shape in SHAPES}
REPLACEMENTS |= {
    variant: variants[0]
    for variants in (APOSTROPHES, MIDDLE_DOTS, GERSHAYIM)
    for variant in variants[1:]
    if not variant.isascii()
}
_VARIANT = re.compile(f"[{''.join(REPLACEMENTS)}]")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_INNER_BACKTICK = re.compile(r"`(?<=[^\s`]`)(?=\w)")  # elsewhere it opens a quotation
_LAST_JOINERS = re.compile(f"[{JOINERS}](?<=[^\n{JOINERS}].)[{JOINERS}]*+$", re.MULTILINE)
_DOTTED_I = re.compile("i\u0307+")


def spelled_out(token: Any) -> Any:
    """An integer, such as a graph's node, is the word that spells it. Anything else stays as it is."""
    return str(int(token)) if isinstance(token, Integral) and not isinstance(token, bool) else token


def normal_form(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def standard(word: str) -> str:
    """Composed, with one kind of apostrophe, and without the characters that are no part of a spelling."""
    if not word.isascii():
        word = _VARIANT.sub(lambda match: REPLACEMENTS[match[0]], word)
        word = normal_form(_LAST_JOINERS.sub(_meaningful_joiner, word))
    return _INNER_BACKTICK.sub("'", word) if "`" in word else word


def _meaningful_joiner(match: re.Match[str]) -> str:
    """At a word's end a joiner is a slip, except after a virama, where it makes Malayalam's final letters."""
    after_virama = unicodedata.combining(match.string[match.start() - 1]) == VIRAMA
    return "\u200d" if after_virama and match[0][0] == "\u200d" else ""


def lower_case(word: str, language: str = "") -> str:
    """Of a composed word. A dotted capital I becomes a plain i in any language."""
    if language in DOTLESS_I:
        word = word.replace("I", "\u0131")
    word = word.lower()
    if word.isascii():
        return word
    word = normal_form(word)
    return normal_form(_DOTTED_I.sub("i", word)) if "\u0307" in word else word
