"""The ranked classifier: ridge regression on the classes, unmoved by rotating or scaling its features."""

import numpy as np

from harness.embedding import Array

from .protocols import TEST


def predict(features: Array, labels: Array, split: Array | None) -> Array:
    """The predicted class of each test row, and -1 elsewhere. Without a split, every row is tested."""
    targets = np.eye(labels.max() + 1, dtype=features.dtype)[labels]
    guesses = np.full(len(labels), -1)
    guesses[slice(None) if split is None else split == TEST] = margins(features, targets, split).argmax(
        axis=1
    )
    return guesses


def margins(features: Array, targets: Array, split: Array | None) -> Array:
    """The predicted targets of the test rows. Without a split, each row is left out in turn.

    The penalty is the features' total variance: the best one if they explain half of the labels' variance.
    """
    training = np.ones(len(targets), bool) if split is None else split != TEST
    seen = features[training]
    centre = seen.mean(axis=0, dtype=np.float64).astype(features.dtype)
    seen -= centre
    targets = targets[training]
    shares = targets.mean(axis=0)

    products = (seen.T @ seen).astype(np.float64)
    penalty = max(np.trace(products) / len(seen), 1e-12)
    inverse = np.linalg.inv(products + penalty * np.eye(len(products))).astype(features.dtype)
    weights = inverse @ (seen.T @ (targets - shares))

    if split is not None:
        return (features[~training] - centre) @ weights + shares
    leverage = 1 / len(seen) + np.einsum("ij,ij->i", seen @ inverse, seen)
    errors = targets - shares - seen @ weights
    return targets - errors / (1 - leverage[:, None])
