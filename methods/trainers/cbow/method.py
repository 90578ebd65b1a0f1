"""The continuous bag of words, with negative sampling."""

import numpy as np
from pydantic import Field

from harness.corpus import Corpus
from harness.embedding import Embedding
from harness.method import Context, Range

from ..word2vec import Centred, SkipGramSettings


class Cbow(Centred, SkipGramSettings):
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

    def train(self, corpus: Corpus, context: Context) -> Embedding:
        from ...core.skipgram import fixed_point
        from ...core.training import diverged, run_units
        from .trainer import USUAL_RATE, CbowRun

        batches = self.batches(corpus, context)
        run = CbowRun(batches, self.negative, self.positions, context.threads)
        starting_loss = self.starting_loss()
        run_units(self.name, run.units, run.work, run.state, context, worst_loss=2 * starting_loss)
        # Shortened steps keep the loss low even at an absurd rate. At the usual one, a rise is chance.
        late_loss = np.mean(context.curve[len(context.curve) // 2 :])
        if self.learning_rate > USUAL_RATE and late_loss > 1.05 * starting_loss:
            raise diverged(self.name, "its loss stayed above that of untrained vectors")
        if fixed_point.reaches_limit(run.model.inputs):
            context.notes.append("coordinates reached their limit of 8. Lower learning_rate.")
        vectors = fixed_point.to_floats(run.model.inputs, self.dim)
        vectors -= self.mean_to_remove(vectors, context)
        return Embedding(corpus.words(self.min_count), vectors)
