"""A run of skip-gram, a batch at a time."""

import numpy as np

from harness.embedding import Array

from ..batches import Batches
from ..imparting import Imparting
from ..wavefront import Wavefront
from . import fixed_point, tile
from .steps import Steps


class CpuSkipGram:
    """`words` and `contexts` are in fixed point, and are trained in place."""

    def __init__(
        self,
        batches: Batches,
        words: Array,
        contexts: Array,
        dim: int,
        negative: int,
        learning_rate: float,
        imparting: Imparting,
        threads: int,
    ) -> None:
        self.units = len(batches)
        self._batches = batches
        self._model = tile.Model(words, contexts, fixed_point.dither_rows(dim), negative, imparting)
        self._learning_rate = learning_rate
        self._threads = threads

    def work(self, unit: int) -> tuple[float, float]:
        batch = self._batches.prepare(unit, self._threads)
        front = Wavefront.of(self._batches.stripe_count, one_matrix=False)
        progress = np.linspace(unit, unit + 1, self._batches.stripe_count + 1) / self.units
        rates = self._learning_rate * (1 - progress)
        steps = Steps.of(self._model.negative, rates[0], self._batches.shares.max())
        return front.run(lambda: tile.train(front, batch, self._model, steps, rates), self._threads)
