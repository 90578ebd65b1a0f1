"""Many L2-regularised linear classifiers on the same features, fitted at once.

Every fold and every C of a cross-validation is one row of a batched L-BFGS, so a step of all of them
is two matrix products. The features are turned onto their principal axes, which changes no optimum
and lets a diagonal stand in for the Hessian. The objectives are those of scikit-learn's
`LogisticRegression` and `LinearSVC`, with an intercept that is not penalised.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

import numpy as np

from harness.embedding import Array

Loss = Literal["logistic", "hinge"]
f32 = np.float32
TOLERANCE = 1e-6  # stop once a step promises less than this share of the objective
MOST_STEPS, MEMORY = 300, 12
BLOCK_CELLS = 1 << 18  # margins computed at a time
MOST_WEIGHTS = 1 << 21  # in one batch of problems


class Classifiers:
    def __init__(self, features: Array, labels: Array, loss: Loss) -> None:
        """Takes over `features`, and turns them in place. Labels count from 0."""
        features -= features.mean(axis=0, dtype=np.float64).astype(f32)
        variances, axes = np.linalg.eigh((features.T @ features).astype(np.float64) / len(features))
        for start in range(0, len(features), 1 << 13):
            features[start : start + (1 << 13)] = features[start : start + (1 << 13)] @ axes.astype(f32)
        self.features, self.labels, self.loss = features, labels, loss
        self.variances = np.append(np.maximum(variances, 0), 1)  # the intercept comes last
        self.outputs = 1 if labels.max() < 2 else int(labels.max()) + 1

    def predict(self, training: Sequence[Array], strengths: Sequence[float]) -> Array:
        """For each (mask of training rows, C), every row's predicted class."""
        batch = max(1, MOST_WEIGHTS // (self.outputs * len(self.variances)))
        guesses = np.empty((len(strengths), len(self.labels)), np.int16)
        for start in range(0, len(strengths), batch):
            part = slice(start, start + batch)
            weights = self.fit(np.array(training[part]), np.array(strengths[part], f32))
            for rows, margins in self._margins(weights, len(self.labels)):
                guesses[part, rows] = margins.argmax(axis=1) if self.outputs > 1 else margins[:, 0] > 0
        return guesses

    def fit(self, training: Array, strengths: Array) -> Array:
        penalised = np.append(np.ones(len(self.variances) - 1, f32), f32(0))
        if self.loss == "hinge":
            curvature = 0.5
        elif self.outputs == 1:
            curvature = 0.15
        else:
            curvature = 0.4 / self.outputs
        stiffness = curvature * strengths * training.sum(axis=1)
        scales = ((stiffness[:, None, None] * self.variances + penalised) ** -0.5).astype(f32)
        used = int(np.flatnonzero(training.any(axis=0))[-1]) + 1

        def objective(points: Array, which: Array) -> tuple[Array, Array]:
            weights = points.reshape(len(which), self.outputs, -1) * scales[which]
            losses, slopes = np.zeros(len(which)), np.zeros_like(weights)
            for rows, margins in self._margins(weights, used):
                counted = training[which, rows].astype(f32)
                losses += (self._turn_to_slopes(margins, self.labels[rows]) * counted).sum(
                    1, dtype=np.float64
                )
                margins *= counted[:, None]
                flat = margins.reshape(-1, margins.shape[2]) @ self.features[rows]
                slopes[..., :-1] += flat.reshape(len(which), self.outputs, -1)
                slopes[..., -1] += margins.sum(axis=2)
            values = (
                strengths[which] * losses + (penalised * weights**2).sum(axis=(1, 2), dtype=np.float64) / 2
            )
            slopes = (strengths[which, None, None] * slopes + penalised * weights) * scales[which]
            return values, slopes.reshape(len(which), -1)

        start = np.zeros((len(strengths), self.outputs * len(self.variances)), f32)
        return minimise(objective, start).reshape(len(strengths), self.outputs, -1) * scales

    def _margins(self, weights: Array, stop: int) -> Iterator[tuple[slice, Array]]:
        flat = weights.reshape(-1, weights.shape[2])
        step = max(512, BLOCK_CELLS // len(flat))
        for start in range(0, stop, step):
            rows = slice(start, min(start + step, stop))
            margins = flat[:, :-1] @ self.features[rows].T
            margins += flat[:, -1:]
            yield rows, margins.reshape(len(weights), self.outputs, -1)

    def _turn_to_slopes(self, margins: Array, labels: Array) -> Array:
        """Returns each row's loss, and leaves its derivatives in `margins`."""
        truth = (labels == (np.arange(self.outputs)[:, None] if self.outputs > 1 else 1)).astype(f32)
        if self.loss == "hinge":
            signs = 2 * truth - 1
            shortfall = np.maximum(1 - signs * margins, 0)
            np.multiply(shortfall, -2 * signs, out=margins)
            return (shortfall * shortfall).sum(axis=1)
        if self.outputs == 1:
            signs = 1 - 2 * truth
            odds = np.exp(np.minimum(signs * margins, 80))
            np.multiply(odds / (1 + odds), signs, out=margins)
            return np.log(1 + odds[:, 0])
        margins -= margins.max(axis=1, keepdims=True)
        own = margins[:, labels, np.arange(len(labels))]
        np.exp(np.maximum(margins, -40, out=margins), out=margins)  # further down, products go subnormal
        total = margins.sum(axis=1, keepdims=True)
        margins /= total
        margins -= truth
        return np.log(total[:, 0]) - own


def _dots(a: Array, b: Array) -> Array:
    return np.einsum("ij,ij->i", a, b)[:, None]


def minimise(objective: Callable[[Array, Array], tuple[Array, Array]], start: Array) -> Array:
    """L-BFGS on each row of `start`. `objective(points, which)` gives values and slopes of rows `which`."""
    answers, points = start.copy(), start
    which: Array = np.arange(len(start))
    values, slopes = objective(points, which)
    history: list[tuple[Array, Array, Array]] = []
    reach, size = np.ones((2, len(start), 1), f32)  # the line search's step, and the Hessian's scale
    for _ in range(MOST_STEPS):
        direction, shares = -slopes, []
        for move, change, inverse in reversed(history):
            shares.append(inverse * _dots(move, direction))
            direction -= shares[-1] * change
        direction *= size
        for (move, change, inverse), share in zip(history, reversed(shares), strict=True):
            direction += (share - inverse * _dots(change, direction)) * move
        promise = -_dots(slopes, direction)[:, 0]

        going = promise * reach[:, 0] > TOLERANCE * values
        if not going.any():
            break
        if not going.all():
            which, points, values, slopes, direction, reach, size = (
                each[going] for each in (which, points, values, slopes, direction, reach, size)
            )
            history = [(move[going], change[going], inverse[going]) for move, change, inverse in history]

        move = reach * direction
        new_values, new_slopes = objective(points + move, which)
        change = new_slopes - slopes
        better = (new_values < values)[:, None]
        curving = _dots(move, change)
        useful = curving > 1e-12  # a rejected step still tells of the curvature
        history = [*history[1 - MEMORY :], (move, change, useful / np.where(useful, curving, 1))]
        size = np.where(useful, curving / np.maximum(_dots(change, change), 1e-30), size)
        reach = np.where(better, f32(1), reach / 2)
        points = np.where(better, points + move, points)
        slopes = np.where(better, new_slopes, slopes)
        values = np.minimum(new_values, values)
        answers[which] = points
    return answers
