"""fastText's binary models. The table of n-grams is memory-mapped, where gensim holds copies of it."""

import mmap
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..embedding import Array
from ..errors import InputError
from ..subwords.table import LONGEST_NGRAM, Subwords

MAGIC = struct.pack("<i", 793712314)
SUPERVISED = 3  # among the values of the setting `model`
SETTINGS = struct.Struct("<28x4i12x")  # of which model, bucket, minn and maxn matter here
COUNTS = struct.Struct("<3i8x")  # entries, words, labels
PRUNED, SHAPE = struct.Struct("<q"), struct.Struct("<2q")
AFTER_WORD = 10  # bytes: its terminator, count and type
WORDS_AT_ONCE = 1 << 12


class Model(NamedTuple):
    words: list[bytes]
    matrix: Array  # a row a word, then a row a bucket
    shortest: int
    longest: int


def read(path: Path, plain: Path) -> tuple[list[bytes], Array, Subwords | None]:
    """`plain` holds the model uncompressed. Messages name `path`."""
    with plain.open("rb") as file:
        words, matrix, shortest, longest = _parse(path, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    vectors = np.array(matrix[: len(words)])
    subwords = ngram_table(matrix[len(words) :], shortest, longest)
    if subwords:
        for start in range(0, len(words), WORDS_AT_ONCE):
            block = slice(start, start + WORDS_AT_ONCE)
            spellings = [word.decode(errors="backslashreplace") for word in words[block]]
            _average_with_ngrams(vectors[block], spellings, subwords)
    return words, vectors, subwords


def ngram_table(vectors: Array, shortest: int, longest: int) -> Subwords | None:
    """From a row for every bucket. None for a model that was trained without n-grams."""
    if not len(vectors) or longest < max(shortest, 1):
        return None
    every = np.arange(len(vectors), dtype=np.uint32)
    offset = np.zeros(vectors.shape[1], np.float32)
    return Subwords(max(shortest, 1), longest, len(vectors), every, every, vectors, offset)


def _average_with_ngrams(vectors: Array, words: list[str], subwords: Subwords) -> None:
    """In place. They are added one at a time, which rounds as gensim does."""
    rows, _, starts = subwords.look_up(words)
    counts = np.diff(starts)
    for place in range(counts.max()):
        having = np.flatnonzero(counts > place)
        vectors[having] += subwords.vectors[rows[starts[having] + place]]
    vectors /= (counts + 1).astype(np.float32)[:, None]


def _parse(path: Path, content: mmap.mmap) -> Model:
    """Refuses a classifier, and a model that ends before all that it announces."""

    def cut_short(part: str) -> InputError:
        return InputError(f"{path}: the fastText model is cut short, at byte {len(content):,} in its {part}")

    def damaged(why: str) -> InputError:
        return InputError(f"{path}: the fastText model is damaged, {why}")

    def fields(layout: struct.Struct, at: int, part: str) -> tuple[int, ...]:
        if at + layout.size > len(content):
            raise cut_short(part)
        return layout.unpack_from(content, at)

    is_new = content[:4] == MAGIC
    at = 8 if is_new else 0
    model, buckets, shortest, longest = fields(SETTINGS, at, "header")
    at += SETTINGS.size
    entries, _, labels = fields(COUNTS, at, "header")
    at += COUNTS.size
    if model == SUPERVISED:
        raise InputError(
            f"{path} is a supervised fastText model, a classifier of {labels:,} labels. "
            "For its word vectors, give the .vec file that fastText writes beside it"
        )
    pruned = 0
    if is_new:
        (pruned,) = fields(PRUNED, at, "header")
        at += PRUNED.size
    words = []
    for _ in range(entries):
        if (end := content.find(b"\0", at)) < 0:
            raise cut_short("list of words")
        words.append(content[at:end])
        at = end + AFTER_WORD
    at += 8 * max(pruned, 0)
    matrices = []
    for part in "word vectors", "output matrix":
        if is_new:
            at += 1  # whether it is quantised
        rows, columns = fields(SHAPE, at, part)
        if rows < 0 or columns < 1:
            raise damaged(f"at byte {at:,}")
        start = at + SHAPE.size
        at = start + 4 * rows * columns
        if at > len(content):
            raise cut_short(part)
        matrices.append(np.frombuffer(content, "<f4", rows * columns, start).reshape(rows, columns))
    if buckets < 0 or len(matrices[0]) != entries + buckets:
        raise damaged(f"with {len(matrices[0]):,} vectors for {entries:,} words and {buckets:,} buckets")
    if longest > LONGEST_NGRAM:
        raise damaged(f"with n-grams of up to {longest:,} characters")
    return Model(words, matrices[0], shortest, longest)
