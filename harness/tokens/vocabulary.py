"""An embedding's words, and how a word's other spellings find its row."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .spelling import lower_case, standard


def plain_spelling(word: str) -> str:
    """What the spellings of a word or phrase have in common, short of their case."""
    return standard(word).replace(" ", "_")


class Vocabulary(Sequence[str]):
    """Words, most frequent first, and the rule by which any word is looked up among them."""

    def __init__(self, words: Iterable[str], language: str = "", is_literal: bool = False) -> None:
        self._words = list(words)
        self.language = language  # for its case rules
        self.is_literal = is_literal  # a word has no other spellings, as among the names of items

    def __len__(self) -> int:
        return len(self._words)

    def __getitem__(self, index: Any) -> Any:
        return self._words[index]

    def __iter__(self) -> Any:
        return iter(self._words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._words == list(other)

    @cached_property
    def exact(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self._words)}

    @cached_property
    def _variants(self) -> tuple[dict[str, int], dict[str, int]]:
        """The rows of the words that are not plain, and of those not in lower case, under the form that is.

        Made at the first miss, so that loading costs nothing.
        """
        spelled: dict[str, int] = {}
        cased: dict[str, int] = {}
        for row, word in enumerate(self._words):
            if word.isascii() and word.isalnum() and word.islower():
                continue
            if (plain := plain_spelling(word)) != word:
                spelled.setdefault(plain, row)
            if (lower := lower_case(plain, self.language)) != plain:
                cased.setdefault(lower, row)
        return spelled, cased

    @property
    def has_capitals(self) -> bool:
        return bool(self._variants[1])

    def key(self, word: str) -> str:
        """Equal for all the spellings of a word."""
        return word if self.is_literal else lower_case(plain_spelling(word), self.language)

    def row_in_its_case(self, word: str) -> int:
        """As written, else in another normal form or with other apostrophes or spaces, else -1."""
        if word in self.exact:
            return self.exact[word]
        if self.is_literal:
            return -1
        if (plain := plain_spelling(word)) in self.exact:
            return self.exact[plain]
        return self._variants[0].get(plain, -1)

    def row(self, word: str) -> int:
        """In its own case, else in lower case, else its most frequent other spelling, else -1."""
        if (row := self.row_in_its_case(word)) >= 0 or self.is_literal:
            return row
        key = self.key(word)
        spelled, cased = self._variants
        return self.exact.get(key, spelled.get(key, cased.get(key, -1)))

    def rows(self, words: Iterable[str]) -> NDArray[np.int64]:
        return np.fromiter(map(self.row, words), np.int64)

    def known(self, words: Iterable[str]) -> NDArray[np.int64]:
        """The distinct rows of those words that are here, most frequent first."""
        rows = np.unique(self.rows(words))
        return rows[rows >= 0]
