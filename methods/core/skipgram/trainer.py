"""A run of skip-gram, a batch at a time."""

import numpy as np

from harness.embedding import Array

from ..batches import Batches
from ..imparting import Imparting
from ..wavefront import Wavefront
from . import fixed_point, tile
from .start import starting_rows
from .steps import Steps


class SkipGram:
    """`words` and `contexts` are in fixed point, and are trained in place."""

    def __init__(self, batches: Batches, negative: int, imparting: Imparting, threads: int) -> None:
        self.units = len(batches)
        self.travels = batches.shares * batches.epoch_pairs * batches.epochs * batches.rate
        self.words, self.contexts = starting_rows(self.travels, batches.dim, negative, batches.seed, threads)
        dither = fixed_point.dither_rows(batches.dim)
        self._model = tile.Model(self.words, self.contexts, dither, negative, imparting)
        self._batches = batches
        self._threads = threads

    def state(self) -> list[Array]:
        """All that a checkpoint has to hold."""
        return [self.words, self.contexts]

    def work(self, unit: int) -> tuple[float, float]:
        batch = self._batches.prepare(unit, self._threads)
        front = Wavefront.of(self._batches.stripe_count, one_matrix=False)
        progress = np.linspace(unit, unit + 1, self._batches.stripe_count + 1) / self.units
        rates = self._batches.rate * (1 - progress)
        steps = Steps.of(self._model.negative, rates[0], self._batches.shares.max())
        return front.run(lambda: tile.train(front, batch, self._model, steps, rates), self._threads)
