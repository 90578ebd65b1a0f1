"""Counting co-occurrences within a memory budget, into tiles on disk.

Word i belongs to stripe i % stripes. A tile holds the cells of one stripe of rows and one of columns,
so the vectors that it touches fit in the processor's cache.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.corpus.corpus import VERSION as CORPUS_VERSION
from harness.embedding import Array
from harness.io import cache
from harness.method import Trainer
from harness.runtime.terminal import progress
from harness.runtime.threads import in_threads

VERSION = 1  # raise it when the same text would give other counts
CELL = np.dtype([("row", "<i4"), ("column", "<i4"), ("count", "<f4")])
STRIPE_WORDS = 1100
BYTES_PER_TOKEN = 24  # of text in memory, with its index and their temporaries


class CountingTrainer(Trainer):
    """A trainer that works on co-occurrence counts."""

    memory_mb: int = Field(1024, ge=1, le=16_384)
    """The memory for text while counting co-occurrences. The counts themselves go to disk."""

    def shared_versions(self) -> dict[str, int]:
        return super().shared_versions() | {"cooccurrence": VERSION}

    def cooccurrences(self, corpus: Corpus, weights: Array, threads: int) -> "Cooccurrences":
        return Cooccurrences.count(corpus, self.min_count, weights, self.memory_mb, threads)


@dataclass(frozen=True)
class Cooccurrences:
    folder: Path
    starts: Array  # of each tile, in its stripe's file

    @classmethod
    def count(
        cls, corpus: Corpus, min_count: int, weights: Array, memory_mb: int, threads: int
    ) -> "Cooccurrences":
        """`weights[d]` is what a word counts for, d + 1 known words away."""
        name = cache.key(
            corpus.checksum, CORPUS_VERSION, min_count, weights.tolist(), memory_mb, STRIPE_WORDS, VERSION
        )
        folder = cache.entry(
            cache.root() / "cooccurrences" / name,
            lambda draft: _count(corpus, min_count, weights, memory_mb, threads, draft),
        )
        return cls(folder, np.load(folder / "starts.npy"))

    @property
    def stripes(self) -> int:
        return len(self.starts)

    def tile(self, row_stripe: int, column_stripe: int) -> Array:
        start, stop = self.starts[row_stripe, column_stripe : column_stripe + 2]
        return np.fromfile(self.folder / str(row_stripe), CELL, stop - start, offset=start * CELL.itemsize)

    def cells_by_row(self, size: int) -> Array:
        counts = np.zeros(size, np.int64)
        for stripe in range(self.stripes):
            if self.starts[stripe, -1]:  # an empty file cannot be mapped
                cells = np.memmap(self.folder / str(stripe), CELL, "r")
                counts += np.bincount(cells["row"], minlength=size)
        return counts


@dataclass(frozen=True)
class _Chunk:
    """As much text as fits in memory, without its unknown words."""

    text: Array
    carried: int  # ids at its start that repeat the end of the previous chunk
    starts: Array  # word i occurs at positions[starts[i] : starts[i + 1]]
    positions: Array
    is_last: bool


def _chunks(corpus: Corpus, size: int, window: int, chunk_ids: int) -> Iterator[_Chunk]:
    from .counting import word_positions

    carried = np.zeros(0, np.int32)
    for start in range(0, len(corpus), chunk_ids):
        ids = corpus.ids(start, start + chunk_ids)
        text = np.concatenate([carried, ids[ids < size]])
        starts, positions = word_positions(text, size)
        yield _Chunk(text, len(carried), starts, positions, is_last=start + chunk_ids >= len(corpus))
        carried = text[-window:].copy()


def _count(
    corpus: Corpus, min_count: int, weights: Array, memory_mb: int, threads: int, folder: Path
) -> None:
    """Each chunk of text is added to the running totals on disk, stripe by stripe."""
    from .counting import add_pairs, sort_into_tiles

    size = len(corpus.counts(min_count))
    stripes = math.ceil(size / STRIPE_WORDS)
    chunk_ids = (memory_mb << 20) // BYTES_PER_TOKEN
    tile_starts = np.zeros((stripes, stripes + 1), np.int64)

    def add_to_stripe(chunk: _Chunk, stripe: int) -> None:
        path = folder / str(stripe)
        totals = np.fromfile(path, CELL) if path.exists() else np.zeros(0, CELL)
        occurrences = np.diff(chunk.starts)[stripe::stripes]
        most_new_cells = np.minimum(occurrences * 2 * len(weights), size).sum()
        cells = np.empty(len(totals) + most_new_cells, CELL)
        written = add_pairs(
            totals, chunk.text, chunk.carried, chunk.starts, chunk.positions, weights, stripe, stripes, cells
        )
        cells = cells[:written]
        if chunk.is_last:
            sort_into_tiles(cells.copy(), tile_starts[stripe], cells)
        cells.tofile(path)
        advance(1)

    with progress("Counting co-occurrences", stripes * math.ceil(len(corpus) / chunk_ids)) as advance:
        for chunk in _chunks(corpus, size, len(weights), chunk_ids):
            in_threads(partial(add_to_stripe, chunk), range(stripes), threads)
    np.save(folder / "starts.npy", tile_starts)
