"""SentEval's relatedness head: a softmax over the ratings 1 to 5, fitted by Adam on squared error."""

import numpy as np

from harness.embedding import Array
from harness.runtime.adam import BETA2, adam_step, corrected_rate
from harness.runtime.jit import f32, kernel

from .protocols import DEV, SEED, TRAIN

RATINGS = np.arange(1.0, 6.0)
BATCH, EPOCHS_A_CHECK, MOST_EPOCHS, MISSES = 64, 50, 1000, 4


def predict(features: Array, ratings: Array, split: Array) -> Array:
    """Each row's expected rating, from the weights that did best on the development rows."""
    random = np.random.RandomState(SEED)
    features = np.hstack([features, np.ones((len(features), 1), f32)])
    targets = np.maximum(1 - abs(ratings[:, None] - RATINGS), 0).astype(f32)
    weights = (random.uniform(-1, 1, (len(RATINGS), features.shape[1])) / np.sqrt(features.shape[1])).astype(
        f32
    )
    moments, steps = np.zeros((2, *weights.shape), f32), 0
    best, answer, misses = -np.inf, np.zeros(len(ratings)), 0
    for _ in range(MOST_EPOCHS // EPOCHS_A_CHECK):
        for _ in range(EPOCHS_A_CHECK):
            steps = epoch(
                features, targets, random.permutation(np.flatnonzero(split == TRAIN)), weights, moments, steps
            )
        margins = features @ weights.T
        odds = np.exp(margins - margins.max(axis=1, keepdims=True))
        expected = odds @ RATINGS / odds.sum(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            correlation = np.corrcoef(expected[split == DEV], ratings[split == DEV])[0, 1]
        if correlation > best:
            best, answer = correlation, expected
        elif (misses := misses + 1) == MISSES:
            break
    return answer


@kernel
def epoch(features: Array, targets: Array, order: Array, weights: Array, moments: Array, steps: int) -> int:
    outputs, width = weights.shape
    gradient = np.zeros((outputs, width), f32)
    chances = np.zeros(outputs, f32)
    for start in range(0, len(order), BATCH):
        stop = min(start + BATCH, len(order))
        for at in range(start, stop):
            row = order[at]
            top, total, overlap = f32(-1e30), f32(0), f32(0)
            for k in range(outputs):
                margin = f32(0)
                for j in range(width):
                    margin += weights[k, j] * features[row, j]
                chances[k], top = margin, max(top, margin)
            for k in range(outputs):
                chances[k] = np.exp(max(chances[k] - top, f32(-20)))
                total += chances[k]
            for k in range(outputs):
                chances[k] /= total
                overlap += chances[k] * (chances[k] - targets[row, k])
            for k in range(outputs):
                margin_gradient = (
                    f32(2 / (outputs * (stop - start)))
                    * chances[k]
                    * (chances[k] - targets[row, k] - overlap)
                )
                for j in range(width):
                    gradient[k, j] += margin_gradient * features[row, j]
        steps += 1
        rate = corrected_rate(1e-3, steps)
        epsilon = 1e-8 * (1 - BETA2**steps) ** 0.5  # SentEval's Adam adds 1e-8 to the corrected root
        for k in range(outputs):
            for j in range(width):
                weights[k, j], moments[0, k, j], moments[1, k, j] = adam_step(
                    weights[k, j], moments[0, k, j], moments[1, k, j], gradient[k, j], rate, epsilon
                )
                gradient[k, j] = 0
    return steps
