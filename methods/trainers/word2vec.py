"""Skip-gram with negative sampling."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Array, Concept, Embedding, Pole
from harness.method import Context, Range, Trainer
from harness.tokens.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ..core.batches import Batches
    from ..core.skipgram.trainer import SkipGram

Epochs = Annotated[int, Field(ge=1, le=10_000)] | Literal["auto"]
FEWEST_EPOCHS, MOST_EPOCHS = 3, 16
EPOCHS_SCALE = 40_000  # 10 epochs for 16 million tokens
LEAST_KEPT = 0.1  # of the tokens. Subsampling keeps about half of prose, but far less of a few dozen items
CENTRED = "the mean vector was subtracted after training; centre=false keeps it."


def automatic_epochs(tokens: int) -> int:
    """More would gain little, and on little text they overfit. A larger corpus repeats itself anyway."""
    return min(max(round(EPOCHS_SCALE / math.sqrt(tokens)), FEWEST_EPOCHS), MOST_EPOCHS)


class SkipGramSettings(Trainer):
    window: int = Field(8, ge=1, le=100)
    """The most context words on each side."""
    negative: int = Field(15, ge=1, le=200)
    """Noise words for each pair."""
    ns_exponent: float = Field(0.75, ge=-5, le=5)
    """Noise words are drawn by their counts to this power: 0 draws all alike, and below it the rare ones."""
    sample: float = Field(1e-4, ge=0, le=1)
    """Words more frequent than this are subsampled; 0 keeps all."""
    epochs: Epochs = "auto"
    """Passes over the corpus. With auto, a smaller corpus gets more."""
    learning_rate: float = Field(0.025, gt=0, le=1e6)
    """At the start."""

    def epochs_on(self, corpus: Corpus, context: Context) -> int:
        if self.epochs != "auto":
            return self.epochs
        tokens = int(corpus.counts().sum())
        epochs = automatic_epochs(tokens)
        context.notes.append(f"epochs=auto chose {epochs} epochs for {tokens:,} tokens.")
        return epochs

    def starting_loss(self) -> float:
        """That of the best guess without a context."""
        return math.log(1 + self.negative) + self.negative * math.log(1 + 1 / self.negative)

    def batches(self, corpus: Corpus, context: Context) -> "Batches":
        from ..core import sampling
        from ..core.batches import Batches

        counts = corpus.counts(self.min_count)
        keep = sampling.keep_probabilities(counts, self.sample)
        noise = sampling.noise_chances(counts, self.ns_exponent)
        epochs = self.epochs_on(corpus, context)
        if (kept := np.average(keep, weights=counts)) < LEAST_KEPT:
            context.notes.append(
                f"subsampling keeps only {kept:.0%} of the tokens, which may be too few. sample=0 keeps all."
            )
        return Batches(
            corpus,
            counts,
            keep,
            noise,
            window=self.window,
            dim=self.dim,
            epochs=epochs,
            rate=self.learning_rate,
            seed=context.seed,
        )


class Centred(Trainer):
    centre: bool = True
    """Subtract the mean vector after training, which the papers do not. It otherwise raises every cosine."""

    def mean_to_remove(self, vectors: Array, context: Context) -> Array:
        if not self.centre or len(vectors) == 1:
            return np.zeros(self.dim, np.float32)
        context.notes.append(CENTRED)
        return vectors.mean(axis=0, dtype=np.float64).astype(np.float32)


class Word2Vec(Centred, SkipGramSettings):
    """Skip-gram with negative sampling, centred afterwards."""

    name = "word2vec"
    citation = "Mikolov, Sutskever, Chen, Corrado & Dean 2013"
    version = 3
    same_on_any_threads = True
    space = {"learning_rate": Range(0.01, 0.1, log=True), "window": Range(2, 12)}

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        words = Vocabulary(corpus.words(self.min_count))
        return Embedding(words, self.fit(corpus, words, labels={}, k=0, context=context))

    def fit(
        self, corpus: Corpus, words: Vocabulary, labels: Mapping[Pole, Concept], k: float, context: Context
    ) -> Array:
        from ..core.imparting import Imparting
        from ..core.skipgram.trainer import SkipGram

        imparting = Imparting.of(labels, words, k)
        run = SkipGram(self.batches(corpus, context), self.negative, imparting, context.threads)
        vectors = self.finish(run, context)
        vectors -= self.mean_to_remove(vectors, context)
        return vectors

    def finish(self, run: "SkipGram", context: Context) -> Array:
        """Train to the end, and return the words' vectors."""
        from ..core.skipgram import fixed_point
        from ..core.training import run_units

        worst_loss = 2 * (1 + self.negative) * math.log(2)
        run_units(self.name, run.units, run.work, run.state(), context, worst_loss=worst_loss)
        if fixed_point.reaches_limit(run.words):
            self._report_limit(context)
        return fixed_point.to_floats(run.words, self.dim)

    def _report_limit(self, context: Context) -> None:
        """The limit keeps the loss of a diverged run finite. A few poles may reach it in a sound one."""
        from ..core.training import diverged

        symptom = "coordinates reached their limit of 8"
        if context.curve[-1] > 2 * self.starting_loss():
            raise diverged(self.name, symptom)
        context.notes.append(f"{symptom}. Lower learning_rate, or k if it imparts.")
