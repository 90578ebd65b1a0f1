"""What a token is, for corpora, tasks, lexicons and look-ups alike."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from . import patterns
from .spelling import (
    APOSTROPHES,
    GERSHAYIM,
    INTONATION,
    JOINERS,
    MIDDLE_DOTS,
    lower_case,
    normal_form,
    standard,
    visible,
)

WORDS, SPACES = "words", "spaces"
GIVEN = "given"  # as SPACES, but a look-up too has to spell a token exactly

# A word is a letter, then any letters, marks and links. These are sets in the `regex` library's syntax,
# from which both the pattern below and the kernel's tables are made.
LETTERS = rf"[[\p{{L}}\p{{N}}]--[{APOSTROPHES}]]"
MARKS = rf"[\p{{M}}{JOINERS}]"

# Here an apostrophe sets off another word (dog's, l'homme), or is a quotation mark with no space beside it.
CUT_AT_APOSTROPHE = r"\p{N}\p{Common}\p{Greek}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}"
# So it does in the Latin script, but for the languages that spell with it, as in Swahili's ng'ombe.
SPELLED_WITH_APOSTROPHE = frozenset(
    {"ay", "br", "ch", "gn", "ha", "haw", "mi", "nv", "om", "qu", "sm", "so", "sw", "to", "ty", "uz"}
)


class Link(NamedTuple):
    """Characters that belong to a word only where they stand alone between two of these letters."""

    characters: str
    letters: str


def links(language: str) -> list[Link]:
    cut = CUT_AT_APOSTROPHE if language in SPELLED_WITH_APOSTROPHE else CUT_AT_APOSTROPHE + r"\p{Latin}"
    return [
        Link("[_]", LETTERS),
        Link(f"[{APOSTROPHES}]", f"[{LETTERS}--[{cut}]]"),
        Link(f"[{MIDDLE_DOTS}]", "[lL]"),  # Catalan's; between other letters it multiplies or separates
        Link(f"[{GERSHAYIM}]", rf"[{LETTERS}&&\p{{Hebrew}}]"),
        Link(f"[{INTONATION}]", rf"[{LETTERS}&&\p{{Armenian}}]"),
    ]


@dataclass(frozen=True)
class TokenRule:
    tokens: str = WORDS  # words, spaces, given, or a regular expression that matches one token
    keep_case: bool = False
    language: str = ""  # its code, unless it is English

    def __post_init__(self) -> None:
        if self.is_pattern:
            patterns.compiled(self.tokens, self.keep_case)

    @property
    def is_pattern(self) -> bool:
        return self.tokens not in (WORDS, SPACES, GIVEN)

    @property
    def is_verbatim(self) -> bool:
        """Whether text is cut at its spaces, and tokens keep their spelling."""
        return self.tokens in (SPACES, GIVEN)

    @property
    def is_given(self) -> bool:
        return self.tokens == GIVEN

    @property
    def folds_case(self) -> bool:
        return not self.keep_case and not self.is_verbatim

    def split(self, text: str) -> list[str]:
        """The tokens, before `fold`. Whole corpora go through the far faster `Tokeniser`."""
        if self.is_verbatim:
            return text.split()
        if self.tokens == WORDS:
            return _word_pattern(self.language).findall(visible(text))
        search = patterns.Search(self.tokens, self.keep_case, len(text))
        return [token for line in patterns.prepared(text).splitlines() for token in search.tokens(line)]

    def fold(self, token: str) -> str:
        """The spelling under which a corpus counts this token, or each of many with a line each."""
        if self.is_verbatim:
            return token
        token = standard(token) if self.tokens == WORDS else normal_form(token)
        return lower_case(token, self.language) if self.folds_case else token


def tokens_of(text: str, rule: TokenRule | None = None) -> list[str]:
    """As a corpus of this text would have them."""
    rule = rule or TokenRule()
    return [rule.fold(token) for token in rule.split(text)]


@cache
def _word_pattern(language: str) -> Any:
    import regex

    linked = "|".join(
        f"{link.characters}(?<={link.letters}{MARKS}*.)(?={link.letters})" for link in links(language)
    )
    return regex.compile(f"{LETTERS}(?:[{LETTERS}{MARKS}]++|{linked})*+", regex.VERSION1)
