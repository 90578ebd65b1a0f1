"""Tokens by the user's own regular expression."""

import string
import time
from functools import cache
from typing import Any

from ..errors import InputError
from .spelling import normal_form, visible

# Processor time for one text. A sound pattern needs a hundredth of it.
SECONDS, SECONDS_A_CHARACTER = 3.0, 2e-5
# Whether a match can be empty depends on its surroundings, as with `\b\w*`, so these are tried.
PROBES = ("", "Two words, 42 caf\u00e9s.", *string.ascii_letters, *string.digits, *string.punctuation, " ")


@cache
def compiled(pattern: str, keep_case: bool) -> Any:
    """Where case is folded it is ignored too, or `[a-z]+` would drop every capital."""
    import regex

    if pattern.isalpha():  # a misspelt name, which would match only itself
        raise InputError(f"--tokens takes words, spaces or a regular expression, not {pattern!r}")
    try:
        expression = regex.compile(normal_form(pattern), 0 if keep_case else regex.IGNORECASE)
    except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
        raise InputError(f"--tokens '{pattern}' is not a regular expression: {error}") from None
    if expression.flags & regex.REVERSE:
        raise InputError(f"--tokens '{pattern}' searches backwards, which would reverse the text")
    try:
        matches = [match[0] for probe in PROBES for match in expression.finditer(probe, timeout=SECONDS)]
    except (TimeoutError, MemoryError):
        raise _too_slow(pattern) from None
    if "" in matches:
        raise InputError(
            f"--tokens '{pattern}' can match the empty string. It has to match one whole token, as \\w+ does"
        )
    return expression


def prepared(text: str) -> str:
    """The text as a pattern sees it."""
    return text if text.isascii() else normal_form(visible(text))


class Search:
    """Matches within the lines of one text, which share a limit on time."""

    def __init__(self, pattern: str, keep_case: bool, characters: int) -> None:
        self.pattern = pattern
        self.expression = compiled(pattern, keep_case)
        self.deadline = time.process_time() + SECONDS + SECONDS_A_CHARACTER * characters

    def spans(self, line: str, start: int = 0) -> list[tuple[int, int]]:
        seconds = self.deadline - time.process_time()
        if seconds <= 0:
            raise _too_slow(self.pattern)
        try:
            spans = [match.span() for match in self.expression.finditer(line, start, timeout=seconds)]
        except (TimeoutError, MemoryError):
            raise _too_slow(self.pattern) from None
        return [(first, end) for first, end in spans if first < end]

    def tokens(self, line: str, start: int = 0) -> list[str]:
        return [line[first:end] for first, end in self.spans(line, start)]


class Stream:
    """Matches in a text that comes in pieces, whose lines can be too long to hold."""

    REACH = 1 << 15  # how many characters before and after it a match in such a line can depend on

    def __init__(self, pattern: str, keep_case: bool) -> None:
        self.pattern, self.keep_case = pattern, keep_case
        self.before = ""  # the end of what has been read of the current line, for `^`, `\b` and look-behinds

    def read(self, text: str) -> tuple[list[list[str]], str]:
        """The tokens of each line, of which the last is unfinished, and what belongs before the next text."""
        search = Search(self.pattern, self.keep_case, len(text))
        *lines, last = prepared(text).split("\n")
        found = []
        for line in lines:
            found.append(self._finish(search, line.splitlines()))
        # Rarer line breaks end a token, but only a newline ends a window.
        *parts, last = (last + "\0").splitlines()
        tokens = self._finish(search, parts) if parts else []
        settled, rest = self._settle(search, last[:-1])
        return [*found, tokens + settled], rest

    def _finish(self, search: Search, parts: list[str]) -> list[str]:
        tokens = []
        for part in parts or [""]:
            tokens += search.tokens(self.before + part, len(self.before))
            self.before = ""
        return tokens

    def _settle(self, search: Search, unfinished: str) -> tuple[list[str], str]:
        """The tokens that lie too far back for the rest of the line to change them."""
        if len(unfinished) < 2 * self.REACH:
            return [], unfinished
        line = self.before + unfinished
        tokens, cut = [], len(line) - self.REACH
        for first, end in search.spans(line, len(self.before)):
            if end > cut:
                cut = min(cut, first)
                break
            tokens.append(line[first:end])
        self.before = line[:cut][-self.REACH :]
        return tokens, line[cut:]


def _too_slow(pattern: str) -> InputError:
    return InputError(
        f"--tokens '{pattern}' takes too long to match. Avoid a repeat within a repeat, such as (\\w+)+"
    )
