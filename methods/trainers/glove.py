"""GloVe, and UniImp, which imparts concepts to it."""

from collections.abc import Mapping
from functools import partial

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Concept, Embedding, Pole
from harness.method import Context, EmbeddingSchema, Range
from harness.runtime.threads import in_threads
from harness.tokens.vocabulary import Vocabulary

from ..core.cooccurrence import CountingTrainer
from ..core.teaching import Imparts, TaughtConcepts

SHORTEST = 1e-15  # a vector's length; not far below it, its square is zero in float32


class Glove(CountingTrainer):
    """A weighted least-squares fit of log co-occurrence counts."""

    name = "glove"
    citation = "Pennington, Socher & Manning 2014"
    version = 3
    same_on_any_threads = True
    space = {"x_max": Range(5.0, 200.0, log=True)}

    window: int = Field(15, ge=1, le=100)
    """Context words on each side, weighted by 1/distance."""
    epochs: int = Field(40, ge=1, le=10_000)
    """Passes over the counts."""
    x_max: float = Field(10.0, gt=0)
    """Counts from here up get full weight. 10 suits tens of millions of tokens, 100 billions."""
    learning_rate: float = Field(0.4, gt=0)
    """AdaGrad's. It falls to zero over the second half of the run."""
    decay: float = Field(2.0, ge=0, le=10)
    """The weight of a ridge penalty, without which rare words' vectors keep growing. The paper has none."""

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = Vocabulary(corpus.words(self.min_count))
        return Embedding(words, self.fit(corpus, words, labels={}, k=0, context=context))

    def fit(
        self, corpus: Corpus, words: Vocabulary, labels: Mapping[Pole, Concept], k: float, context: Context
    ) -> Array:
        from ..core import matrices
        from ..core.imparting import Imparting
        from ..core.training import run_units
        from . import glove_solver

        size = len(words)
        counts = self.cooccurrences(corpus, 1 / np.arange(1, self.window + 1), context.threads)
        units = counts.stripes * self.epochs
        imparting = Imparting.of(labels, words, k)
        bound = 0.5 / self.dim
        vectors = matrices.uniform(2 * size, self.dim, -bound, bound, [context.seed, 0])
        rows = np.ones(2 * size, glove_solver.ROW)
        rows["bias"] = 0
        rows["decay"] = np.tile(self.decay / np.maximum(counts.cells_by_row(size), 1), 2)

        def train_tile(stripe: int, shift: int, rate_scale: float) -> tuple[float, float]:
            cells = counts.tile(stripe, (stripe + shift) % counts.stripes)
            weights, logs = glove_solver.weights_and_logs(cells, self.x_max)
            return glove_solver.train(
                vectors, rows, cells, weights, logs, imparting, self.dim, self.learning_rate, rate_scale
            )

        def work(unit: int) -> tuple[float, float]:
            """One diagonal of tiles. They share no row, so threads never meet."""
            epoch, step = divmod(unit, counts.stripes)
            shift = np.random.default_rng([context.seed, 1, epoch]).permutation(counts.stripes)[step]
            rate_scale = min(1, 2 - 2 * unit / units) ** 2  # full steps for half the run
            train = partial(train_tile, shift=shift, rate_scale=rate_scale)
            loss, cells = np.sum(in_threads(train, range(counts.stripes), context.threads), axis=0)
            return loss, cells

        run_units(self.name, units, work, [vectors, rows], context, worst_loss=1)
        summed = vectors[:size, : self.dim] + vectors[size:, : self.dim]
        # The ridge takes words that meet only each other to zero. They end as untrained words do: random.
        vanished = np.flatnonzero(np.einsum("ij,ij->i", summed, summed) < SHORTEST**2)
        random = np.random.default_rng([context.seed, 4])
        summed[vanished] = random.uniform(-bound, bound, (len(vanished), self.dim))
        return summed


class UniImp(Imparts, TaughtConcepts, Glove):
    """GloVe with a concept imparted to each positive pole."""

    name = "uniimp"
    citation = "Şenel, Utlu, Şahinuç, Özaktaş & Koç 2020"
    concepts: str = "roget"
    """wordnet, roget, starter, or a file with a `name<TAB>word word ...` line a concept."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return self.schema_with_concepts(self.dim, self.dim) if self.k else EmbeddingSchema(self.dim)

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = Vocabulary(corpus.words(self.min_count), corpus.rule.language)
        labels = self.on_positive_poles(words, self.dim, context) if self.k else {}
        embedding = Embedding(words, self.fit(corpus, words, labels, self.k, context))
        return embedding.after_teaching(labels, bool(self.holdout))
