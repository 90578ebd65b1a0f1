"""Online interpretable word embeddings."""

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Embedding, unit_rows
from harness.method import Context, Range

from .word2vec import Epochs, SkipGramSettings

PAPER_EPOCHS = 15  # they set the pace at which a word's own rate falls
CHUNK = 1 << 22  # ids that are read at a time


class Oiwe(SkipGramSettings):
    """Non-negative skip-gram on one shared matrix, by improved projected gradient."""

    name = "oiwe-ipg"
    citation = "Luo, Liu, Luan & Sun 2015"
    version = 4
    same_on_any_threads = True
    space = {"learning_rate": Range(0.03, 0.5, log=True)}

    window: int = Field(5, ge=1, le=100)
    """The most context words on each side."""
    negative: int = Field(1, ge=1, le=200)
    """Noise words for each pair."""
    sample: float = Field(1e-3, ge=0, le=1)
    """Words more frequent than this are subsampled; 0 keeps all."""
    epochs: Epochs = 15
    """Passes over the corpus."""
    learning_rate: float = Field(0.15, gt=0)
    """At the start. After n epochs it is divided by 1 + n."""

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        from ..core import matrices
        from ..core.training import run_units
        from ..core.wavefront import Wavefront
        from . import oiwe_solver

        counts = corpus.counts(self.min_count)
        batches = self.batches(corpus, context)
        vectors = matrices.uniform(len(counts), self.dim, 0, 0.5 / self.dim, [context.seed, 0])
        rates = np.full(len(counts), self.learning_rate)
        model = oiwe_solver.Model(vectors, rates, self.negative, float(PAPER_EPOCHS * counts.sum()))

        def work(unit: int) -> tuple[float, float]:
            batch = batches.prepare(unit, context.threads)
            front = Wavefront.of(batches.stripe_count, one_matrix=True)
            rate_scale = 1 / (1 + unit / batches.per_epoch)
            return front.run(lambda: oiwe_solver.train(front, batch, model, rate_scale), context.threads)

        run_units(
            self.name, len(batches), work, [vectors, rates], context, worst_loss=3 * (1 + self.negative)
        )
        vectors = matrices.unpadded(vectors, self.dim)
        fill_zero_rows(vectors, corpus, batches.keep, self.window)
        return Embedding(corpus.words(self.min_count), vectors)


def fill_zero_rows(vectors: Array, corpus: Corpus, keep: Array, window: int) -> None:
    """Noise words can push a rare word's every coordinate to zero, which leaves it no direction.

    It gets the one in which its own contexts pull it, or failing that the mean vector's, and the
    length of the shortest other row. Contexts are weighted by `keep`, as subsampling does on average.
    """
    from .oiwe_solver import add_contexts

    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    zero = np.flatnonzero(lengths == 0)
    if len(zero) in (0, len(vectors)):
        return
    slots = np.full(len(vectors), -1)
    slots[zero] = np.arange(len(zero))
    sums = np.zeros((len(zero), vectors.shape[1]), np.float32)
    for start in range(0, len(corpus), CHUNK):
        ids = corpus.ids(start, start + CHUNK)
        add_contexts(sums, slots, vectors, ids[ids < len(vectors)], keep, window)
    sums[~sums.any(axis=1)] = vectors.mean(axis=0)
    vectors[zero] = unit_rows(sums) * lengths[lengths > 0].min()
