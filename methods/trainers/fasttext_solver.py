"""fastText on skip-gram's kernel.

fastText sums some twenty rows for every pair, and then updates them all. Here the kernel trains each word's
composed row for a whole batch, and only then is the change shared out among the word's n-grams.
"""

import numpy as np
from scipy import sparse

from harness.embedding import Array, Vocabulary
from harness.runtime.threads import in_threads
from harness.subwords import Subwords

from ..core import matrices
from ..core.batches import Batches
from ..core.imparting import Imparting
from ..core.ngrams import NgramGroups
from ..core.skipgram.fixed_point import LARGEST, to_floats
from ..core.skipgram.trainer import SkipGram
from ..core.sparse_product import add_product

CURVATURE = 0.5  # of a pair's loss, along the directions in which words settle fastest
MOST_GAIN = 1.5  # on an error that many words share. From 2 on, it would grow with every batch


class SubwordSkipGram(SkipGram):
    """A word's row is its `own` part plus its share of the n-grams' rows in `table`."""

    def __init__(self, batches: Batches, negative: int, groups: NgramGroups, threads: int) -> None:
        super().__init__(batches, negative, Imparting.of({}, Vocabulary([]), 0), threads)
        self.own = self.words.astype(np.float32)
        self.table = matrices.zeros(len(groups.sizes), batches.dim)
        self._groups = groups
        self._share = (1 / (groups.counts.sum(axis=1) + 1)).astype(np.float32)  # of each of a word's rows
        self._parts = sparse.diags_array(self._share) @ groups.counts
        self._owners = groups.owners()
        self._change = np.empty_like(self.own)

    def state(self) -> list[Array]:
        return [*super().state(), self.own, self.table]

    def work(self, unit: int) -> tuple[float, float]:
        before = self.words.copy()
        loss = super().work(unit)
        np.subtract(self.words, before, out=self._change, dtype=np.float32)
        self._share_out(self._change, self._settled(unit))
        in_threads(self._compose, matrices.blocks(len(self.words)), self._threads)
        return loss

    def subwords(self, shift: Array) -> Subwords | None:
        dim = self._batches.dim
        return self._groups.subwords(
            to_floats(self.table, dim), to_floats(self.own, dim).mean(axis=0) + shift
        )

    def _settled(self, unit: int) -> Array:
        """How much of its error each word made up for in this batch, from 0 to 1."""
        travels = self.travels / self.units * (1 - (unit + 0.5) / self.units)
        return -np.expm1(-CURVATURE * travels).astype(np.float32)

    def _share_out(self, change: Array, settled: Array) -> None:
        """As in fastText, each of a word's rows gets all of its change, but not to correct one error twice.

        There, an n-gram that one word has moved is already in place for the next. Here the words of a batch
        cannot see each other, so their sum is scaled down to about their mean as they settle.
        """
        common = change.sum(axis=0) / settled.sum()  # every n-gram would carry it, and so overshoot

        def update_own(block: slice) -> None:
            change[block] -= settled[block, None] * common
            self.own[block] += self._share[block, None] * change[block] + common

        in_threads(update_own, matrices.blocks(len(change)), self._threads)
        damping = 1 / np.maximum(1, self._owners @ settled / MOST_GAIN)
        damped = sparse.diags_array(damping) @ self._owners

        def update_table(block: slice) -> None:
            add_product(self.table[block], damped[block], change)

        in_threads(update_table, matrices.blocks(len(self.table)), self._threads)

    def _compose(self, block: slice) -> None:
        rows = self.own[block].copy()
        add_product(rows, self._parts[block], self.table)
        self.words[block] = np.rint(rows).clip(-LARGEST, LARGEST)
