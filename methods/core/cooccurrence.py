"""Counting co-occurrences within a memory budget, into tiles on disk.

Word i belongs to stripe i % stripes. A tile holds the cells of one stripe of rows and one of columns,
so the vectors that it touches fit in the processor's cache.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.corpus import Corpus
from harness.corpus.corpus import VERSION as CORPUS_VERSION
from harness.embedding import Array
from harness.io import cache
from harness.runtime.jit import kernel
from harness.runtime.terminal import progress
from harness.runtime.threads import in_threads

VERSION = 1
CELL = np.dtype([("row", "<i4"), ("column", "<i4"), ("count", "<f4")])
STRIPE_WORDS = 1100
BYTES_A_TOKEN = 24  # of text in memory, with its index and their temporaries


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
        files = (
            np.memmap(self.folder / str(stripe), CELL, "r")
            for stripe in range(self.stripes)
            if self.starts[stripe, -1]
        )
        return sum((np.bincount(cells["row"], minlength=size) for cells in files), np.zeros(size, int))


def _count(
    corpus: Corpus, min_count: int, weights: Array, memory_mb: int, threads: int, folder: Path
) -> None:
    """Each stretch of text that fits the budget is added to the running totals on disk, stripe by stripe."""
    size = len(corpus.counts(min_count))
    stripes, stretch = -(-size // STRIPE_WORDS), (memory_mb << 20) // BYTES_A_TOKEN
    starts, carried = np.zeros((stripes, stripes + 1), np.int64), np.zeros(0, np.int32)
    with progress("Counting co-occurrences", stripes * -(-len(corpus) // stretch)) as advance:
        for start in range(0, len(corpus), stretch):
            ids = corpus.ids(start, start + stretch)
            text = np.concatenate([carried, ids[ids < size]])
            index, last = _positions(text, size), start + stretch >= len(corpus)

            def add(
                stripe: int,
                text: Array = text,
                index: tuple[Array, Array] = index,
                old: int = len(carried),
                last: bool = last,
            ) -> None:
                path = folder / str(stripe)
                totals = np.fromfile(path, CELL) if path.exists() else np.zeros(0, CELL)
                most = np.minimum(np.diff(index[0])[stripe::stripes] * 2 * len(weights), size).sum()
                cells = np.empty(len(totals) + most, CELL)
                cells = cells[: _add_text(totals, text, old, *index, weights, stripe, stripes, cells)]
                if last:
                    _into_tiles(cells.copy(), starts[stripe], cells)
                cells.tofile(path)
                advance(1)

            in_threads(add, range(stripes), threads)
            carried = text[-len(weights) :].copy()
    np.save(folder / "starts.npy", starts)


@kernel
def _positions(text: Array, size: int) -> tuple[Array, Array]:
    """Word i occurs at positions[starts[i] : starts[i + 1]]."""
    starts = np.zeros(size + 2, np.int64)
    for word in text:
        starts[word + 2] += word >= 0
    for word in range(size + 1):
        starts[word + 1] += starts[word]
    positions = np.empty(len(text), np.int32)
    for at in range(len(text)):
        if text[at] >= 0:
            positions[starts[text[at] + 1]] = at
            starts[text[at] + 1] += 1
    return starts[:-1], positions


@kernel
def _add_text(
    totals: Array,
    text: Array,
    old: int,
    starts: Array,
    positions: Array,
    weights: Array,
    stripe: int,
    stripes: int,
    cells: Array,
) -> int:
    """Write `totals` plus the stripe's pairs in `text` to `cells`. Its first `old` ids are known."""
    sums = np.zeros(len(starts), np.float64)
    touched = np.empty(len(starts), np.int32)
    read = written = 0
    for word in range(stripe, len(starts) - 1, stripes):
        found = 0
        while read < len(totals) and totals[read].row == word:
            touched[found], sums[totals[read].column] = totals[read].column, totals[read].count
            found += 1
            read += 1
        for index in range(starts[word], starts[word + 1]):
            centre = positions[index]
            for direction in (-1, 1):
                for distance in range(len(weights)):
                    at = centre + direction * (distance + 1)
                    if at < 0 or at >= len(text) or text[at] < 0:
                        break
                    if at >= old or centre >= old:
                        touched[found] = other = text[at]
                        found += sums[other] == 0
                        sums[other] += weights[distance]
        for index in range(found):
            cell = cells[written + index]
            cell.row, cell.column, cell.count = word, touched[index], sums[touched[index]]
            sums[touched[index]] = 0
        written += found
    return written


@kernel
def _into_tiles(cells: Array, starts: Array, tiles: Array) -> None:
    stripes = np.uint32(len(starts) - 1)
    for cell in cells:
        starts[np.uint32(cell.column) % stripes + 1] += 1
    for at in range(stripes):
        starts[at + 1] += starts[at]
    filled = np.zeros(stripes, np.int64)
    for cell in cells:
        stripe = np.uint32(cell.column) % stripes
        tiles[starts[stripe] + filled[stripe]] = cell
        filled[stripe] += 1
