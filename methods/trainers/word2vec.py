"""Skip-gram with negative sampling."""

import math
from collections.abc import Mapping

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Concept, Embedding, Pole, Vocabulary
from harness.method import Context, Range, Trainer


class SkipGramSettings(Trainer):
    window: int = Field(8, ge=1, le=100)
    """The most context words on each side."""
    negative: int = Field(15, ge=1, le=200)
    """Noise words for each pair."""
    sample: float = Field(1e-4, ge=0, le=1)
    """Words more frequent than this are subsampled; 0 keeps all."""
    epochs: int = Field(3, ge=1, le=10_000)
    """Passes over the corpus."""
    learning_rate: float = Field(0.025, gt=0)
    """At the start."""


class Word2Vec(SkipGramSettings):
    """Skip-gram with negative sampling."""

    name = "word2vec"
    citation = "Mikolov, Sutskever, Chen, Corrado & Dean 2013"
    space = {"learning_rate": Range(0.01, 0.1, log=True), "window": Range(2, 12)}

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = Vocabulary(corpus.words(self.min_count))
        return Embedding(words, self.fit(corpus, words, labels={}, k=0, context=context))

    def fit(
        self, corpus: Corpus, words: Vocabulary, labels: Mapping[Pole, Concept], k: float, context: Context
    ) -> Array:
        from ..core import matrices, sampling, skipgram
        from ..core.imparting import Imparting
        from ..core.replicas import Replica, replicated
        from ..core.schedule import TextSchedule
        from ..core.training import run_units

        counts = corpus.counts(self.min_count)
        schedule = TextSchedule.of(corpus, self.epochs, context.seed)
        keep = sampling.keep_probabilities(counts, self.sample)
        noise = sampling.noise_table(counts)
        shape = skipgram.RoundShape.of(self.window, self.negative, counts)
        imparting = Imparting.of(labels, words, k)
        # Rows of about unit length. From word2vec's far smaller start, a short run is spent on growing.
        bound = math.sqrt(3 / self.dim)
        vectors = matrices.uniform(len(words), self.dim, -bound, bound, [context.seed, 0])
        contexts = matrices.zeros(len(words), self.dim)
        replicas: list[Replica] = []

        def rate(unit: int) -> float:
            return self.learning_rate * max(1 - unit / len(schedule), 1e-4)

        def work(unit: int, thread: int) -> tuple[float, float]:
            state = schedule.random_state(unit)
            rates = rate(unit), rate(unit + 1)
            tokens, spans = sampling.windows(schedule.ids(unit), keep, self.window, shape.contexts, state)
            return skipgram.train(
                vectors, contexts, replicas[thread], tokens, spans, noise, shape, imparting, rates, state
            )

        run_units(
            self.name,
            len(schedule),
            work,
            [vectors, contexts],
            context,
            worst_loss=2 * (1 + self.negative) * np.log(2),
            between_checkpoints=lambda: replicated(contexts, context.threads, replicas),
        )
        return matrices.unpadded(vectors, self.dim)
