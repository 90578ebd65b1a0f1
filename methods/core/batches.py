"""The batches of pairs in which skip-gram visits a corpus.

Their sizes, their order and all that is random in them follow from the corpus, the settings and the seed.
The number of threads has no say.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.corpus import Corpus
from harness.embedding import Array
from harness.runtime.jit import kernel

from .pairs import MOST_PLACES, tiled_pairs
from .sampling import windows
from .stripes import Stripes

# A larger batch is faster, but the stripes are dealt anew less often, and Ctrl-C waits for longer.
MOST_PAIRS = 24e6
MOST_COORDINATES = 300 * MOST_PAIRS
PAIRS_PER_WORD = 1000
FEWEST_BATCHES = 8  # of a run
MOST_PARTS, SMALLEST_PART = 64, 1 << 14  # of a batch, and in ids

MOST_STRIPES = 32
FEWEST_WORDS = 128  # in a stripe
FEWEST_TILE_PAIRS = 60_000  # in an epoch


class Batch(NamedTuple):
    stripes: Stripes
    pairs: Array  # as `tiled_pairs` gives them
    starts: Array
    states: Array  # each tile's random state


class Tile(NamedTuple):
    pairs: Array  # the places of a word and of its context
    words: Array  # by their places
    contexts: Array
    noise_table: Array  # over the contexts' places
    noise_weight: float
    state: Array


@kernel
def tile_of(batch: Batch, stripes: Array) -> Tile:
    """The tile of a stripe of words and a stripe of contexts."""
    row, column = stripes
    _, words, noise_tables, noise_weights = batch.stripes
    tile = row * len(words) + column
    pairs = batch.pairs[batch.starts[tile] : batch.starts[tile + 1]]
    state = batch.states[tile].copy()  # or threads would fight over its cache line
    return Tile(pairs, words[row], words[column], noise_tables[column], noise_weights[column], state)


class Batches:
    """Each epoch takes the corpus's parts in an order of its own, some at a time."""

    def __init__(
        self,
        corpus: Corpus,
        counts: Array,
        keep: Array,
        noise_chances: Array,
        window: int,
        dim: int,
        epochs: int,
        seed: int,
    ) -> None:
        self.corpus, self.keep, self.noise_chances = corpus, keep, noise_chances
        self.window, self.epochs, self.seed = window, epochs, seed
        self.size = len(corpus)
        kept = counts * keep.astype(np.float64)
        self.shares = kept / kept.sum()
        self.epoch_pairs = self._estimated_pairs(kept.sum())

        batch_pairs = min(MOST_PAIRS, MOST_COORDINATES / dim, PAIRS_PER_WORD * max(len(counts), 1000))
        self.per_epoch = math.ceil(max(self.epoch_pairs / batch_pairs, FEWEST_BATCHES / epochs))
        self.parts = int(np.clip(self.size // (self.per_epoch * SMALLEST_PART), 1, MOST_PARTS))
        self.part_size = math.ceil(self.size / (self.per_epoch * self.parts))

        # Stripes make the noise less even. Little text does not average that out, nor needs the threads.
        by_text = math.sqrt(self.epoch_pairs / FEWEST_TILE_PAIRS)
        by_top_word = 0.4 / self.shares.max()  # the most frequent word is only part of its stripe
        most = int(min(MOST_STRIPES, len(counts) / FEWEST_WORDS, by_text, by_top_word))
        self.stripe_count = max(most, math.ceil(len(counts) / MOST_PLACES))

    def __len__(self) -> int:
        return self.per_epoch * self.epochs

    def prepare(self, number: int, threads: int) -> Batch:
        epoch, within = divmod(number, self.per_epoch)
        order = np.random.default_rng([self.seed, 1, epoch]).permutation(self.per_epoch * self.parts)
        starts = order[within :: self.per_epoch] * self.part_size
        random = np.random.default_rng([self.seed, 2, number])
        stripes = Stripes.deal(self.stripe_count, self.shares, self.noise_chances, random)
        part_states = random.integers(1 << 64, size=(self.parts, 2), dtype=np.uint64)
        tile_states = random.integers(1 << 64, size=(self.stripe_count**2, 2), dtype=np.uint64)

        def windows_of(part: int) -> tuple[Array, Array]:
            return self._windows(starts[part], self.part_size, part_states[part].copy())

        return Batch(stripes, *tiled_pairs(windows_of, self.parts, stripes, threads), tile_states)

    def _windows(self, start: int, length: int, state: Array) -> tuple[Array, Array]:
        """The last parts may begin past the end. They read the last id, which ends a line."""
        start = min(start, self.size - 1)
        return windows(self.corpus.ids(start, start + length), self.keep, self.window, state)

    def _estimated_pairs(self, kept_tokens: float) -> float:
        """Of an epoch, from stretches of the text: short lines give far fewer than the window allows."""
        state = np.zeros(2, np.uint64)
        starts = np.linspace(0, self.size, 16, endpoint=False, dtype=np.int64)
        spans = np.vstack([self._windows(start, SMALLEST_PART, state)[1] for start in starts])
        return kept_tokens * (np.diff(spans).mean() - 1 if len(spans) else 1)
