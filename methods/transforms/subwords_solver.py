"""Ridge regression of vectors on their words' character n-grams."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from harness.embedding import Array
from harness.runtime.terminal import progress
from harness.runtime.threads import in_threads

from ..core.ngrams import NgramGroups
from ..core.sparse_product import add_product

COLUMNS = 64  # solved at a time. Each is a regression of its own
TOLERANCE = 0.02
MOST_STEPS = 50


def fit_ngrams(groups: NgramGroups, targets: Array, variances: Array, threads: int) -> tuple[Array, Array]:
    """A row for each group of n-grams, and what those leave of each target.

    The model is that a target is the sum of its n-grams' rows over the root of their number, plus an error
    with the word's variance. The rows are scaled so that their mean gives that sum for a typical word.
    """
    lengths = np.maximum(groups.counts.sum(axis=1), 1)
    design = _scaled(groups.counts, lengths**-0.5, groups.sizes**-0.5).tocsc()
    # A group that only one word has acts as more error in that word, which halves the unknowns.
    is_shared = np.diff(design.indptr) > 1
    private = design[:, ~is_shared]
    spreads = np.sqrt(variances + private.power(2).sum(axis=1))[:, None].astype(np.float32)
    ridge = _Ridge(_scaled(design[:, is_shared], 1 / spreads[:, 0], np.ones(is_shared.sum())))

    table = np.empty((len(groups.sizes), targets.shape[1]), np.float32)
    residuals = np.empty_like(targets)
    starts = range(0, targets.shape[1], COLUMNS)
    with progress("Fitting n-grams", len(starts)) as advance:

        def solve(start: int) -> None:
            columns = slice(start, start + COLUMNS)
            table[is_shared, columns], errors = ridge.solve(targets[:, columns] / spreads)
            errors /= spreads
            table[~is_shared, columns] = private.T @ errors
            residuals[:, columns] = variances[:, None] * errors
            advance(1)

        in_threads(solve, starts, threads)
    table *= np.sqrt(np.median(lengths) / groups.sizes)[:, None]
    return table, residuals


class _Ridge:
    """With a penalty of 1, by conjugate gradients on columns of equal length."""

    def __init__(self, design: sparse.csr_array) -> None:
        scales = (design.power(2).sum(axis=0) + 1) ** -0.5
        self._design = _scaled(design, np.ones(design.shape[0]), scales)
        self._transposed = self._design.T.tocsr()
        self._scales = scales[:, None].astype(np.float32)

    def solve(self, targets: Array) -> tuple[Array, Array]:
        """The weights and the errors."""
        right = self._transposed @ targets

        def times(flat: Array) -> Array:
            weights = flat.reshape(right.shape)
            fitted, product = np.zeros(targets.shape, np.float32), self._scales**2 * weights
            add_product(fitted, self._design, weights)
            add_product(product, self._transposed, fitted)
            return product.reshape(-1)

        system = LinearOperator((right.size, right.size), times, dtype=np.float32)
        weights = cg(system, right.reshape(-1), rtol=TOLERANCE, maxiter=MOST_STEPS)[0].reshape(right.shape)
        return self._scales * weights, targets - self._design @ weights


def _scaled(matrix: sparse.sparray, by_row: Array, by_column: Array) -> sparse.csr_array:
    return (sparse.diags_array(by_row) @ matrix @ sparse.diags_array(by_column)).astype(np.float32).tocsr()
