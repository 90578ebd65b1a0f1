"""How much of what the vectors express is a dimension's own.

Appending a readable column is easy: copy an axis, or compute a cluster's score from the other columns.
So dimensions are taken from the least readable to the most, and each counts only for what it adds.
"""

from typing import NamedTuple

import numpy as np

from harness.embedding import Array

TOP_SHARE = 0.01  # of the words: a dimension's top words
NEARLY_TIED = 0.85  # of the weakest top word's value
RIDGE = 1e-3  # of the mean variance: a column far smaller than this explains nothing

# Each test gives no credit at its first value, full credit at its second, and a straight line between.
SIZE = (0.0, 0.5)  # variance, as a share of the typical dimension's
NEW_MEANING = (0.05, 0.15)  # the judge's variance that it newly explains, as a share of the typical
NOVELTY = (0.3, 0.5)  # how much of it the earlier dimensions fail to predict


class Credit(NamedTuple):
    by_dimension: Array  # from 0 to 1
    judge_explained: float  # the share of the judge's variance that a linear map of the vectors gives


def credit_of(vectors: Array, judged: Array) -> Credit:
    """`vectors` and `judged` hold the same words, as the row and the judge see them."""
    from scipy.linalg import solve_triangular

    words, dims = vectors.shape
    columns = np.ascontiguousarray(vectors.T)
    tops = top_words(columns)
    readability = [_coherence(column[top], judged[top]) for column, top in zip(columns, tops, strict=True)]
    order = np.argsort(readability, kind="stable")

    centred = columns[order] - columns.mean(axis=1)[order, None]
    judged = judged - judged.mean(axis=0)
    gram = _gram(centred)
    variance = np.diag(gram)
    if not variance.any():
        return Credit(np.zeros(dims), 0.0)
    # Gram-Schmidt, by way of Cholesky's factor: a residual is what the earlier columns leave of a column.
    factor = np.linalg.cholesky(gram + RIDGE * variance.mean() * np.eye(dims))
    to_unit_residuals = solve_triangular(factor, np.eye(dims), lower=True)
    to_predictions = np.eye(dims) - np.diag(factor)[:, None] * to_unit_residuals

    explained = ((to_unit_residuals @ (centred @ judged)) ** 2).sum(axis=1) / (judged**2).sum()
    meaning = np.maximum(explained - 1 / words, 0)  # a column of noise explains 1 / words
    if not meaning.any():
        return Credit(np.zeros(dims), 0.0)
    predictions = to_predictions.astype(np.float32) @ centred
    novelty = [
        _novelty(columns[dim], tops[dim], predicted)
        for dim, predicted in zip(order, predictions, strict=True)
    ]

    # "Typical" is weighted by meaning, so that no number of empty columns can lower it.
    credit = np.empty(dims)
    credit[order] = (
        np.interp(variance / np.average(variance, weights=meaning), SIZE, (0, 1))
        * np.interp(meaning / np.average(meaning, weights=meaning), NEW_MEANING, (0, 1))
        * np.interp(novelty, NOVELTY, (0, 1))
    )
    return Credit(credit, float(meaning.sum()))


def top_words(columns: Array) -> Array:
    """The words of each column that lie furthest from 0, on either side."""
    count = max(round(TOP_SHARE * columns.shape[1]), 2)
    return np.array([np.argpartition(-abs(column), count)[:count].copy() for column in columns])


def _gram(columns: Array) -> Array:
    """In double precision, since with many copies single precision's errors outgrow the ridge."""
    precise = columns.astype(float)
    return precise @ precise.T


def _coherence(values: Array, judged: Array) -> float:
    """The judge's mean cosine between words on the same side, each weighted by its squared value."""
    weights = np.array([np.maximum(values, 0), np.minimum(values, 0)], float) ** 2
    with_themselves = (weights**2).sum()
    cosines = ((weights @ judged) ** 2).sum() - with_themselves
    pairs = (weights.sum(axis=1) ** 2).sum() - with_themselves
    return cosines / pairs if pairs > 0 else 0.0


def _novelty(column: Array, top: Array, predicted: Array) -> float:
    """How little the earlier columns tell of this one: 0 if it is a function of their prediction."""
    if not column[top].any() or column.var() == 0:
        return 0.0
    by_prediction = np.argsort(predicted)
    return (_variance_left(column[by_prediction]) + _top_words_missed(column, top, by_prediction)) / 2


def _variance_left(ordered: Array) -> float:
    """The share of the variance that is left between neighbours in the prediction's order."""
    return float(np.mean(np.diff(ordered) ** 2) / (2 * ordered.var()))


def _top_words_missed(column: Array, top: Array, by_prediction: Array) -> float:
    """The share of the top words, by squared value, that the prediction does not put at the same end."""
    # A cluster's flag has a flat top, of which any word may come first, so the ends are made as wide.
    edge = NEARLY_TIED * abs(column[top]).min()
    highest = by_prediction[-max(len(top), np.sum(column > edge)) :]
    lowest = by_prediction[: max(len(top), np.sum(column < -edge))]
    found = np.where(column[top] > 0, np.isin(top, highest), np.isin(top, lowest))
    return float(np.average(~found, weights=column[top].astype(float) ** 2))
