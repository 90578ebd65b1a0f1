"""GloVe, and UniImp, which imparts concepts to it."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Concept, Embedding, Pole, Vocabulary
from harness.method import Context, EmbeddingSchema, Range, Trainer

from ..core.teaching import Imparts, TaughtConcepts


class CountingTrainer(Trainer):
    memory_mb: int = Field(1024, ge=1, le=16_384)
    """The memory for text while counting co-occurrences. The counts themselves go to disk."""


class Glove(CountingTrainer):
    """A weighted least-squares fit of log co-occurrence counts."""

    name = "glove"
    citation = "Pennington, Socher & Manning 2014"
    version = 2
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
        return Embedding(words, self.fit(corpus, words, {}, 0, context))

    def fit(
        self, corpus: Corpus, words: Vocabulary, labels: Mapping[Pole, Concept], k: float, context: Context
    ) -> Array:
        from ..core import glove, simd
        from ..core.cooccurrence import Cooccurrences
        from ..core.imparting import Imparting
        from ..core.training import Schedule, run_units

        weights, size = 1 / np.arange(1, self.window + 1), len(words)
        counts = Cooccurrences.count(corpus, self.min_count, weights, self.memory_mb, context.threads)
        vectors = simd.uniform(2 * size, self.dim, -0.5 / self.dim, 0.5 / self.dim, [context.seed, 0])
        rows = np.ones(2 * size, glove.ROW)
        rows["bias"], rows["decay"] = 0, np.tile(self.decay / np.maximum(counts.cells_by_row(size), 1), 2)
        imparting, schedule = (
            Imparting.of(labels, words, k),
            Schedule(counts.stripes, self.epochs, context.seed),
        )

        def work(unit: int, thread: int) -> tuple[float, float]:
            """One diagonal of tiles, which meets every word once."""
            shift, total = schedule.part(unit), np.zeros(2)
            cooling = min(1, 2 - 2 * unit / len(schedule)) ** 2  # full steps for half the run
            for stripe in np.random.default_rng(schedule.random_state(unit)).permutation(counts.stripes):
                cells = counts.tile(stripe, (stripe + shift) % counts.stripes)
                targets = glove.weights_and_logs(cells, self.x_max)
                total += glove.train(
                    vectors, rows, cells, *targets, imparting, self.dim, self.learning_rate, cooling
                )
            return total[0], total[1]

        threads = min(context.threads, counts.stripes)
        run_units(
            self.name,
            len(schedule),
            work,
            [vectors, rows],
            context,
            threads=threads,
            worst_loss=1,
        )
        return vectors[:size, : self.dim] + vectors[size:, : self.dim]


class UniImp(Imparts, TaughtConcepts, Glove):
    """GloVe with a concept imparted to each positive pole."""

    name = "uniimp"
    citation = "Şenel, Utlu, Şahinuç, Özaktaş & Koç 2020"
    concepts: str = "roget"
    """wordnet, roget, starter, or a file with a `name<TAB>word word ...` line a concept."""

    def outline(self, before: EmbeddingSchema) -> EmbeddingSchema:
        return self.schema_with_concepts(self.dim, self.dim) if self.k else EmbeddingSchema(self.dim)

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = Vocabulary(corpus.words(self.min_count))
        labels = self.on_positive_poles(words, self.dim, context) if self.k else {}
        return Embedding(words, self.fit(corpus, words, labels, self.k, context)).after_teaching(
            labels, bool(self.holdout)
        )
