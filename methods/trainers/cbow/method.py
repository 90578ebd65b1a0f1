"""The continuous bag of words, with negative sampling."""

import math

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.method import Context, Range

from ..word2vec import SkipGramSettings


class Cbow(SkipGramSettings):
    """Predicts each word from the mean of its neighbours, which may be weighted by position. Centred."""

    name = "cbow"
    citation = "Mikolov, Chen, Corrado & Dean 2013; Mikolov, Grave, Bojanowski, Puhrsch & Joulin 2018"
    same_on_any_threads = True
    space = {"learning_rate": Range(0.025, 0.2, log=True), "window": Range(2, 12)}

    negative: int = Field(15, ge=1, le=200)
    """Noise words for each token."""
    learning_rate: float = Field(0.1, gt=0, le=1e6)
    """At the start."""
    positions: bool = False
    """Learn a weight for each position in the window and each dimension, so that word order counts."""
    centre: bool = True
    """Subtract the mean vector after training, which the papers do not."""

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        from ...core.skipgram import fixed_point
        from ...core.training import run_units
        from .trainer import CbowRun

        batches = self.batches(corpus, context)
        run = CbowRun(batches, self.dim, self.negative, self.learning_rate, self.positions, context.threads)
        starting_loss = math.log(1 + self.negative) + self.negative * math.log(1 + 1 / self.negative)
        run_units(self.name, run.units, run.work, run.state, context, worst_loss=2 * starting_loss)
        if fixed_point.reaches_limit(run.model.inputs):
            context.notes.append("coordinates reached their limit of 8. Lower learning_rate.")
        vectors = fixed_point.to_floats(run.model.inputs, self.dim)
        if self.centre and len(vectors) > 1:
            vectors -= vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
            context.notes.append("the mean vector was subtracted after training; centre=false keeps it.")
        return Embedding(corpus.words(self.min_count), vectors)
