"""Texts or graph nodes with several labels each. As in DeepWalk, each is given as many labels as it has."""

import numpy as np

from harness.embedding import Array

from . import ridge
from .linear import Classifiers
from .protocols import FOLDS, SEED


def ridge_margins(features: Array, truth: Array) -> Array:
    """For each row and label, from a fit to all other rows."""
    return ridge.margins(features, truth.astype(features.dtype), None)


def logistic_margins(features: Array, truth: Array) -> Array:
    """One label against the rest at C=1, as the papers on graphs have it, from a fit to the other folds."""
    fold = np.random.RandomState(SEED).permutation(len(truth)) % FOLDS
    training = fold != np.arange(FOLDS)[:, None]
    classifiers = Classifiers(features, truth[:, 0], "logistic")
    margins = np.empty(truth.shape, np.float32)
    for label, members in enumerate(np.ascontiguousarray(truth.T)):
        classifiers.labels = members  # the features are turned only once
        weights = classifiers.fit(training, np.ones(FOLDS, np.float32))[:, 0]
        by_fold = classifiers.features @ weights[:, :-1].T + weights[:, -1]
        margins[:, label] = by_fold[np.arange(len(truth)), fold]
    return margins


def guesses(margins: Array, truth: Array) -> Array:
    """A guess for each true label, in the order of `truth.nonzero()`: itself if found, else a wrong label."""
    places = np.argsort(np.argsort(-margins, axis=1, kind="stable"), axis=1)
    guessed = places < truth.sum(axis=1, keepdims=True)
    rows, labels = truth.nonzero()
    labels[~guessed[rows, labels]] = (guessed & ~truth).nonzero()[1]  # a row has as many of both
    return labels
