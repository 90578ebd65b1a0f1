"""Which words each text holds, and how often."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..embedding import Array, Embedding
from ..tokens.pretrained import PretrainedTokenizer
from ..tokens.rule import WORDS


class Bags(NamedTuple):
    """A row a text."""

    words: sparse.csr_array  # counts of the embedding's rows
    parts: sparse.csr_array  # counts of the rows of `part_vectors`
    part_vectors: Array  # of what is no word of the embedding, and still has a vector
    known: Array  # each text's share of known tokens


def of(embedding: Embedding, texts: list[Any]) -> Bags:
    """The texts are all strings, or all lists of tokens."""
    are_strings = isinstance(texts[0], str)
    if embedding.tokenizer and (are_strings or not embedding.rule.is_given):  # a given token may hold spaces
        strings = texts if are_strings else list(map(" ".join, texts))
        return _of_pieces(embedding, embedding.tokenizer, strings)
    return _of_strings(embedding, texts) if are_strings else _of_tokens(embedding, texts)


def _of_pieces(embedding: Embedding, tokenizer: PretrainedTokenizer, texts: Sequence[str]) -> Bags:
    ids = tokenizer.ids(texts)
    by_token = _counts(list(chain.from_iterable(ids)), list(map(len, ids)), len(tokenizer.rows))
    is_known = np.arange(len(tokenizer.rows)) != tokenizer.unknown
    words = len(embedding.words)
    rows = np.where(is_known | (not tokenizer.skips_unknown), tokenizer.rows, -1)
    by_row = _by_row(by_token, rows, words + len(tokenizer.pieces))
    return Bags(by_row[:, :words], by_row[:, words:], tokenizer.pieces, _share(by_token, is_known))


def _share(counts: sparse.csr_array, is_chosen: Array) -> Array:
    return counts @ is_chosen.astype(float) / np.maximum(counts.sum(axis=1), 1)


def _by_row(counts: sparse.csr_array, rows: Array, width: int) -> sparse.csr_array:
    """The same counts under each column's row, and without the columns whose row is -1."""
    return counts @ _counts(rows[rows >= 0], (rows >= 0).tolist(), width)


def _counts(numbers: Array | list[int], lengths: Sequence[int], width: int) -> sparse.csr_array:
    """How often each text holds each number. `numbers` has those of one text after another."""
    columns = np.array(numbers, np.int64)
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, np.cumsum([0, *lengths])), shape=(len(lengths), width))


def _of_strings(embedding: Embedding, texts: Sequence[str]) -> Bags:
    """Vectors from elsewhere know words such as `U.S.`, so a run of non-spaces is cut only if unknown."""
    if embedding.rule.is_given:  # an item's name can hold spaces
        names = embedding.words.exact
        return _of_tokens(embedding, ([text] if text in names else text.split() for text in texts))
    if embedding.rule.tokens != WORDS:
        return _of_tokens(embedding, map(embedding.rule.split, texts))
    runs, by_run = _numbered(map(str.split, texts))
    tokens = [_tokens(embedding, run) for run in runs]
    is_whole = embedding.rows(runs) >= 0
    words, by_word = _numbered(
        [run] if whole else parts for run, whole, parts in zip(runs, is_whole, tokens, strict=True)
    )
    rows = embedding.rows(words)

    # Punctuation has no tokens, even where it has a vector.
    lengths = np.array(list(map(len, tokens)))
    known = np.where(is_whole, lengths, by_word @ (rows >= 0).astype(float))
    return _bags(embedding, by_run @ by_word, words, rows, by_run @ known / np.maximum(by_run @ lengths, 1))


def _of_tokens(embedding: Embedding, texts: Iterable[Sequence[str]]) -> Bags:
    words, by_word = _numbered(texts)
    rows = embedding.rows(words)
    return _bags(embedding, by_word, words, rows, _share(by_word, rows >= 0))


def _numbered(texts: Iterable[Sequence[str]]) -> tuple[list[str], sparse.csr_array]:
    """The distinct strings, so that each is looked up once, and how often each text holds each."""
    number_of: dict[str, int] = defaultdict(count().__next__)
    numbers: list[int] = []
    lengths = []
    for text in texts:
        numbers += map(number_of.__getitem__, text)
        lengths.append(len(text))
    return list(number_of), _counts(numbers, lengths, len(number_of))


def _tokens(embedding: Embedding, run: str) -> list[str]:
    if run.isascii() and run.isalnum():
        return [run]
    tokens = []
    for token in embedding.rule.split(run):
        is_unknown_phrase = "_" in token and embedding.rows([token])[0] < 0
        tokens += token.split("_") if is_unknown_phrase else [token]
    return tokens


def _bags(
    embedding: Embedding, by_word: sparse.csr_array, words: list[str], rows: Array, known: Array
) -> Bags:
    unseen = np.flatnonzero(rows < 0) if embedding.subwords else rows[:0]
    composed = embedding.vectors_of([words[at] for at in unseen])
    is_live = composed.any(axis=1)
    by_row = _by_row(by_word, rows, len(embedding.words))
    return Bags(by_row, by_word[:, unseen[is_live]], composed[is_live], known)
