"""The batches of pairs in which skip-gram visits a corpus.

Their sizes, their order and all that is random in them follow from the corpus, the settings and the seed.
The number of threads has no say.
"""

import math
from collections.abc import Callable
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
# A word's mean pairs in a tile, times the rate. Given more, tiles learn one thing in different directions.
MOST_TRAVEL = 0.125
FEWEST_PAIRS = 50_000  # in a batch, or it would cost more to set up than to train
FEWEST_BATCHES = 8  # of a run

MOST_PIECES = 1024  # of a batch
PIECE_WINDOWS = 128  # a piece is at least so many windows long, since no pair spans two pieces
MOST_PARTS, SMALLEST_PART = (
    64,
    1 << 15,
)  # a part is the pieces that a thread reads at once. Its size is in ids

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
    """The corpus is cut into sections, and those into a piece for each batch of an epoch.

    So each batch samples all of the text, however that is sorted.
    """

    def __init__(
        self,
        corpus: Corpus,
        counts: Array,
        keep: Array,
        noise_chances: Array,
        *,
        window: int,
        dim: int,
        epochs: int,
        rate: float,
        seed: int,
    ) -> None:
        self.corpus, self.keep, self.noise_chances = corpus, keep, noise_chances
        self.window, self.epochs, self.seed = window, epochs, seed
        self.dim, self.rate = dim, rate
        self.size = len(corpus)
        kept = counts * keep.astype(np.float64)
        self.shares = kept / kept.sum()
        self.epoch_pairs = kept.sum() * self._pairs_per_token()
        self.stripe_count = _stripe_count(self.shares, self.epoch_pairs)

        by_travel = max(MOST_TRAVEL / rate * self.stripe_count * len(counts), FEWEST_PAIRS)
        batch_pairs = min(MOST_PAIRS, MOST_COORDINATES / dim, by_travel)
        most_pieces = max(1, self.size // (PIECE_WINDOWS * window))
        self.per_epoch = min(
            math.ceil(max(self.epoch_pairs / batch_pairs, FEWEST_BATCHES / epochs)), most_pieces
        )
        self.sections = min(most_pieces // self.per_epoch, MOST_PIECES)
        self.piece_size = math.ceil(self.size / (self.sections * self.per_epoch))
        self.parts = max(1, min(self.size // (self.per_epoch * SMALLEST_PART), self.sections, MOST_PARTS))

    def __len__(self) -> int:
        return self.per_epoch * self.epochs

    def prepare(self, number: int, threads: int) -> Batch:
        stripes, windows_of, states = self.draw(number)
        return Batch(stripes, *tiled_pairs(windows_of, self.parts, stripes, threads), states)

    def draw(self, number: int) -> tuple[Stripes, Callable[[int], tuple[Array, Array]], Array]:
        """A batch's stripes, a function from each of its parts to `windows`, and its tiles' random states."""
        epoch, within = divmod(number, self.per_epoch)
        shifts = np.random.default_rng([self.seed, 1, epoch]).integers(self.per_epoch, size=self.sections)
        pieces = np.arange(self.sections) * self.per_epoch + (shifts + within) % self.per_epoch
        starts_by_part = np.array_split(pieces * self.piece_size, self.parts)
        random = np.random.default_rng([self.seed, 2, number])
        stripes = Stripes.deal(self.stripe_count, self.shares, self.noise_chances, random)
        part_states = random.integers(1 << 64, size=(self.parts, 2), dtype=np.uint64)
        tile_states = random.integers(1 << 64, size=(self.stripe_count**2, 2), dtype=np.uint64)

        def windows_of(part: int) -> tuple[Array, Array]:
            ids = self._read(starts_by_part[part], self.piece_size)
            return windows(ids, self.keep, self.window, part_states[part].copy())

        return stripes, windows_of, tile_states

    def _read(self, starts: Array, length: int) -> Array:
        """The pieces at `starts`, which ascend, each with a line's end after it. The last may be empty."""
        first = min(starts[0], self.size - 1)
        text = self.corpus.ids(first, starts[-1] + length)
        ids = np.full((len(starts), length + 1), -1, np.int32)
        for row, start in zip(ids, starts - first, strict=True):
            piece = text[start : start + length]
            row[: len(piece)] = piece
        return ids.reshape(-1)

    def _pairs_per_token(self) -> float:
        """From a sample of the text: short lines give far fewer than the window allows."""
        starts = np.sort(np.random.default_rng(0).integers(self.size, size=128))
        ids = self._read(starts, PIECE_WINDOWS * self.window)
        _, spans = windows(ids, self.keep, self.window, np.zeros(2, np.uint64))
        return max(np.diff(spans).sum() / max(len(spans), 1) - 1, 0.1)


def _stripe_count(shares: Array, epoch_pairs: float) -> int:
    """Stripes make the noise less even. Little text does not average that out, nor needs the threads."""
    by_text = math.sqrt(epoch_pairs / FEWEST_TILE_PAIRS)
    by_top_word = 0.4 / shares.max()  # so that no word is most of its stripe
    most = int(min(MOST_STRIPES, len(shares) / FEWEST_WORDS, by_text, by_top_word))
    return max(most, math.ceil(len(shares) / MOST_PLACES))
