"""How a classifier's C is chosen and its test rows predicted, as SentEval does it."""

import warnings
from collections.abc import Sequence

import numpy as np

from harness.embedding import Array

from .linear import Classifiers, Loss

TRAIN, DEV, TEST = 0, 1, 2
FOLDS, SEED = 5, 1111
MOST_NESTED = 20_000  # rows; a larger set without a split of its own is split once


def folds(labels: Array, among: Array) -> list[Array]:
    """Masks that divide the rows in the mask `among` into stratified, shuffled folds."""
    from sklearn.model_selection import StratifiedKFold

    rows = np.flatnonzero(among)
    with warnings.catch_warnings(action="ignore"):  # of classes too small to be in every fold
        parts = list(StratifiedKFold(FOLDS, shuffle=True, random_state=SEED).split(rows, labels[rows]))
    return [np.isin(np.arange(len(labels)), rows[part]) for _, part in parts]


def predict(features: Array, labels: Array, split: Array | None, grid: Sequence[float], loss: Loss) -> Array:
    """The predicted class of each test row, and -1 elsewhere. Without a split, every row is tested."""
    if split is None and len(labels) > MOST_NESTED:
        split = np.random.RandomState(SEED).choice([TRAIN, DEV, TEST], len(labels), p=[0.65, 0.1, 0.25])
    classifiers = Classifiers(features, labels, loss)

    def accuracies(guesses: Array, checked: Array) -> Array:
        return (guesses[:, checked] == labels[checked]).mean(axis=1)

    if split is not None and (split == DEV).any():
        guesses = classifiers.predict([split == TRAIN] * len(grid), grid)
        return np.where(split == TEST, guesses[accuracies(guesses, split == DEV).argmax()], -1)

    tests = folds(labels, np.ones(len(labels), bool)) if split is None else [split == TEST]
    inner = [(~test & ~fold, fold) for test in tests for fold in folds(labels, ~test)]
    guesses = classifiers.predict([train for train, _ in inner for _ in grid], [*grid] * len(inner))
    by_fold = guesses.reshape(len(inner), len(grid), -1)
    scores = np.array([accuracies(each, fold) for each, (_, fold) in zip(by_fold, inner, strict=True)])
    chosen = scores.reshape(len(tests), FOLDS, -1).mean(axis=1).round(4).argmax(axis=1)
    final = classifiers.predict([~test for test in tests], [grid[index] for index in chosen])
    return np.select(tests, list(final), -1)
