"""fastText on skip-gram's kernel.

fastText sums some twenty rows for every pair, and then updates them all. Here the kernel trains each word's
composed row for a whole batch, and only then is the change shared out among the word's n-grams.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from harness.embedding import Array
from harness.runtime.threads import in_threads
from harness.subwords import Subwords
from harness.tokens.vocabulary import Vocabulary

from ..core import matrices
from ..core.batches import Batches
from ..core.imparting import Imparting
from ..core.ngrams import NgramGroups
from ..core.skipgram.fixed_point import LARGEST, to_floats
from ..core.skipgram.trainer import SkipGram
from ..core.sparse_product import add_product

# The loss is curved as the contexts vary: most along their shared vector, then along some broad topics.
STEEP_AXES = 32
SAMPLED_CONTEXTS = 2000
CURVATURE = 0.7  # of a pair's loss, over the contexts' mean square along that axis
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
        with threadpool_limits(1):  # or the threads would change how the products round
            self._share_out(self.travels / self.units * (1 - (unit + 0.5) / self.units))
        self._by_blocks(self._compose, len(self.words))
        return loss

    def subwords(self, shift: Array) -> Subwords | None:
        dim = self._batches.dim
        return self._groups.subwords(
            to_floats(self.table, dim), to_floats(self.own, dim).mean(axis=0) + shift
        )

    def _share_out(self, travels: Array) -> None:
        """As in fastText, each of a word's rows gets all of its change, but for the damping."""
        axes, squares = self._steep_axes()
        along_axes = np.empty((len(self.words), axes.shape[1]), np.float32)

        def split(block: slice) -> None:
            change = self._change[block]
            self.own[block] += self._share[block, None] * change
            along_axes[block] = change @ axes
            change -= along_axes[block] @ axes.T

        self._by_blocks(split, len(self.words))
        first, other_steep, flat = (self._damping(travels * CURVATURE * square) for square in squares)

        def add_to_table(block: slice) -> None:
            owners = self._owners[block]
            sums = owners @ along_axes
            sums[:, :1] *= first[block, None]
            sums[:, 1:] *= other_steep[block, None]
            self.table[block] += sums @ axes.T
            add_product(self.table[block], sparse.diags_array(flat[block]) @ owners, self._change)

        self._by_blocks(add_to_table, len(self.table))

    def _steep_axes(self) -> tuple[Array, Array]:
        """As columns, and the contexts' mean square along the first, the second and the next after all."""
        shares = self._batches.shares
        rows = np.random.default_rng(0).choice(len(shares), SAMPLED_CONTEXTS, p=shares)
        contexts = to_floats(self.contexts[rows], self._batches.dim)
        squares, ascending = np.linalg.eigh(contexts.T @ contexts / len(rows))
        axes = np.zeros((self.words.shape[1], min(STEEP_AXES, len(squares))), np.float32)
        axes[: len(squares)] = ascending[:, ::-1][:, :STEEP_AXES]
        return axes, squares[::-1].take([0, 1, STEEP_AXES], mode="clip")

    def _damping(self, settling: Array) -> Array:
        """A factor for each n-gram's summed changes, so that it does not correct one error many times.

        In fastText, an n-gram that one word has moved is in place for the next. The words of a batch cannot
        see each other, so their sum is scaled down towards their mean as far as they have settled.
        """
        settled = -np.expm1(-settling).astype(np.float32)  # the share of its error that a word made up for
        return 1 / np.maximum(1, self._owners @ settled / MOST_GAIN)

    def _compose(self, block: slice) -> None:
        rows = self.own[block].copy()
        add_product(rows, self._parts[block], self.table)
        self.words[block] = np.rint(rows).clip(-LARGEST, LARGEST)

    def _by_blocks(self, work: Callable[[slice], None], rows: int) -> None:
        in_threads(work, matrices.blocks(rows), self._threads)
