"""The nearest words by cosine, with gensim's reading of a query."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from ..embedding import Array, Embedding, Neighbours, Query
from ..errors import InputError
from ..runtime.terminal import progress
from .lookup import row_of, vector_of

QUERIES_AT_ONCE = 256
BLOCK_CELLS = 1 << 20  # cosines held at a time
FLOATS, NUMBERS = "f", "fiu"  # kinds of numpy's types


class Target(NamedTuple):
    direction: Array
    given: set[int]  # the rows of the query's own words, which are no answers


def most_similar(
    embedding: Embedding, positive: Query | None, negative: Query | None, topn: int, among: int | None
) -> Neighbours:
    _check_counts(topn, among)
    return _answer(embedding, [_target(embedding, positive, negative)], topn, among)[0]


def most_similar_each(
    embedding: Embedding, queries: Iterable[Query], topn: int, among: int | None
) -> list[Neighbours]:
    _check_counts(topn, among)
    if isinstance(queries, str) or not isinstance(queries, Iterable) or _is_vector(queries, FLOATS):
        raise InputError("most_similar_each takes a list of queries. For one query, use most_similar")
    listed = list(queries)
    answers = []
    with progress("Finding neighbours", len(listed)) as advance:
        for start in range(0, len(listed), QUERIES_AT_ONCE):
            targets = [_target(embedding, query) for query in listed[start : start + QUERIES_AT_ONCE]]
            answers += _answer(embedding, targets, topn, among)
            advance(len(targets))
    return answers


def _check_counts(topn: Any, among: Any) -> None:
    if not isinstance(topn, Integral) or topn < 0:
        hint = " Name the words to subtract: negative=[...]" if isinstance(topn, Iterable) else ""
        raise InputError(f"topn is the number of words to return, not {topn!r}.{hint}")
    if among is not None and (not isinstance(among, Integral) or among < 1):
        raise InputError(f"restrict_vocab is the number of frequent words to search, not {among!r}")


def _target(embedding: Embedding, positive: Query | None, negative: Query | None = None) -> Target:
    """As in gensim, words count at unit length, and vectors at the length they have."""
    terms = [*_terms(positive, 1), *_terms(negative, -1)]
    if not terms:
        raise InputError("give a word or a vector to find the neighbours of")
    total, given = np.zeros(embedding.dim), set()
    for term, weight in terms:
        if _is_vector(term):
            if len(term) != embedding.dim:
                hint = "" if _is_vector(term, FLOATS) else ". If these are ids, give them as a list"
                raise InputError(
                    f"a vector of {len(term)} numbers, but the embedding has {embedding.dim}{hint}"
                )
            total += weight * np.asarray(term)
        else:
            vector = vector_of(embedding, term)
            total += weight / (np.linalg.norm(vector) or 1) * vector
            given.add(row_of(embedding, term))
    length = np.linalg.norm(total)
    if not 0 < length < np.inf:
        named = ", ".join("a vector" if _is_vector(term) else repr(term) for term, _ in terms[:5])
        raise InputError(f"the query ({named}) comes to zero or is not finite, so it has no neighbours")
    return Target(total / length, given)


def _terms(query: Any, sign: int) -> Iterator[tuple[Any, float]]:
    """Each word or vector with its weight. As in gensim, a weight that is given replaces the sign."""
    if query is None:
        return
    if isinstance(query, Mapping):  # iterating over it would lose the weights
        query = query.items()
    is_one = isinstance(query, str | bytes) or _is_vector(query) or not isinstance(query, Iterable)
    for item in [query] if is_one else query:
        if isinstance(item, tuple | list) and len(item) == 2 and _is_weighted(*item):
            yield item[0], float(item[1])
        else:
            yield item, sign


def _is_weighted(term: Any, weight: Any) -> bool:
    return isinstance(weight, Real) and not isinstance(term, float | np.floating)


def _is_vector(value: Any, kinds: str = NUMBERS) -> bool:
    """An array of numbers, or a list of floats. A list of integers holds ids."""
    if isinstance(value, list | tuple):
        return bool(value) and all(isinstance(each, float | np.floating) for each in value)
    return getattr(value, "ndim", 0) == 1 and np.asarray(value).dtype.kind in kinds


def _answer(
    embedding: Embedding, targets: Sequence[Target], topn: int, among: int | None
) -> list[Neighbours]:
    directions = np.array([target.direction for target in targets], np.float32)
    count = topn + max(len(target.given) for target in targets)
    rows, cosines = _nearest(directions, embedding.vectors[:among], embedding.norms[:among], count)
    answers = []
    for target, its_rows, its_cosines in zip(targets, rows.tolist(), cosines.tolist(), strict=True):
        found = [
            (embedding.words[row], cosine)
            for row, cosine in zip(its_rows, its_cosines, strict=True)
            if row not in target.given and cosine > -np.inf
        ]
        answers.append(found[:topn])
    return answers


def _nearest(directions: Array, vectors: Array, norms: Array, count: int) -> tuple[Array, Array]:
    """For each direction, the best rows and their cosines, best first. A zero vector's cosine is -inf."""
    rows = np.empty((len(directions), 0), np.int64)
    cosines = np.empty((len(directions), 0), np.float32)
    each = np.arange(len(directions))[:, None]
    step = max(count, BLOCK_CELLS // len(directions))
    for start in range(0, len(vectors), step):
        lengths = norms[start : start + step]
        block = directions @ vectors[start : start + step].T
        if not lengths.all():
            block[:, lengths == 0] = -np.inf
            lengths = np.where(lengths > 0, lengths, 1)
        block /= lengths
        places = _largest(block, count)
        rows = np.concatenate([rows, start + places], axis=1)
        cosines = np.concatenate([cosines, block[each, places]], axis=1)
        best = np.lexsort((rows, -cosines))[:, :count]
        rows, cosines = rows[each, best], cosines[each, best]
    return rows, cosines


def _largest(values: Array, count: int) -> Array:
    """The places of each row's largest values, in any order."""
    first = values.shape[1] - min(max(count, 1), values.shape[1])
    return np.argpartition(values, first, axis=1)[:, first:]
