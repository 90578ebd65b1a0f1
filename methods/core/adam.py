"""Adam (Kingma & Ba 2015), updating arrays in place."""

import numpy as np

from harness.embedding import Array


class Adam:
    def __init__(self, weights: list[Array]) -> None:
        self.weights, self.steps = weights, 0
        self.moments = [np.zeros((2, *each.shape), each.dtype) for each in weights]

    def step(self, slopes: list[Array], rate: float) -> None:
        self.steps += 1
        rate *= (1 - 0.999**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        for weights, (mean, square), slope in zip(self.weights, self.moments, slopes, strict=True):
            slope = slope + 1e-15  # keeps the moments of a dead unit from going subnormal, which is slow
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope * slope - square)
            weights -= rate * mean / (np.sqrt(square) + 1e-10)
