"""Finding the vector of a word that the user names."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np

from ..embedding import Array, Embedding, Word
from ..errors import InputError
from ..tokens.spelling import spelled_out

SEARCHED_WORDS = 100_000  # for near spellings, which takes about half a second


class UnknownWord(InputError, KeyError):
    """Near spellings are sought only when it is printed, so that a loop can catch it cheaply."""

    def __init__(self, word: str, words: Sequence[str]) -> None:
        super().__init__(word)
        self.word, self._words = word, words

    def near_spellings(self) -> list[str]:
        by_lower_case = {word.lower(): word for word in reversed(self._words[:SEARCHED_WORDS])}
        return [by_lower_case[each] for each in get_close_matches(self.word.lower(), by_lower_case)]

    def __str__(self) -> str:
        near = ", ".join(map(repr, self.near_spellings()))
        return f"unknown word {self.word!r}." + (f" Did you mean {near}?" if near else "")

    def __reduce__(self) -> tuple[Any, ...]:
        return UnknownWord, (self.word, self.near_spellings())


def row_of(embedding: Embedding, word: object) -> int:
    """Its row, or -1. Case counts where it did in the corpus, so `a1` does not find the id `A1`."""
    word = spelled_out(word)
    if not isinstance(word, str):
        return -1
    return embedding.words.row(word) if embedding.rule.folds_case else embedding.words.row_in_its_case(word)


def vector_of(embedding: Embedding, word: object) -> Array:
    """The word's own vector, or else the one that its n-grams or pieces give it."""
    word = spelled_out(word)
    if not isinstance(word, str):
        raise TypeError(f"a word is a string or an integer, not {word!r}. For rows, index .vectors")
    if (row := row_of(embedding, word)) >= 0:
        return embedding.vectors[row]
    if (embedding.subwords or embedding.tokenizer) and (composed := embedding.vectors_of([word])[0]).any():
        return composed
    raise UnknownWord(word, embedding.words)


def look_up(embedding: Embedding, words: Word | Iterable[Word]) -> Array:
    """A word's vector, or a row for each of several words."""
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        return vector_of(embedding, words)
    return np.array([vector_of(embedding, word) for word in words], np.float32).reshape(-1, embedding.dim)
