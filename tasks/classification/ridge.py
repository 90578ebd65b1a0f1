"""The ranked classifier: ridge regression on the classes, unmoved by rotating or scaling its features."""

import numpy as np

from harness.embedding import Array

from .protocols import TEST


def predict(features: Array, labels: Array, split: Array | None) -> Array:
    """The predicted class of each test row, and -1 elsewhere. Without a split, each row is left out in turn.

    The penalty is the features' total variance: the best one if they explain half of the labels' variance.
    """
    training = np.ones(len(labels), bool) if split is None else split != TEST
    seen = features[training]
    centre = seen.mean(axis=0, dtype=np.float64).astype(features.dtype)
    seen -= centre
    targets = np.eye(labels.max() + 1, dtype=features.dtype)[labels[training]]
    shares = targets.mean(axis=0)

    products = (seen.T @ seen).astype(np.float64)
    penalty = max(np.trace(products) / len(seen), 1e-12)
    inverse = np.linalg.inv(products + penalty * np.eye(len(products))).astype(features.dtype)
    weights = inverse @ (seen.T @ (targets - shares))

    guesses = np.full(len(labels), -1)
    if split is None:
        leverage = 1 / len(seen) + np.einsum("ij,ij->i", seen @ inverse, seen)
        errors = targets - shares - seen @ weights
        guesses[:] = (targets - errors / (1 - leverage[:, None])).argmax(axis=1)
    else:
        guesses[~training] = ((features[~training] - centre) @ weights + shares).argmax(axis=1)
    return guesses
