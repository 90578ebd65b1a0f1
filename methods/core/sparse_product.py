"""A sparse matrix times a dense one, in place and fetching rows ahead, which scipy does not."""

import numpy as np
from scipy import sparse

from harness.embedding import Array
from harness.runtime.jit import kernel, unsigned

from .simd import CACHE_LINE, address, prefetch

LOOKAHEAD = 3  # entries


def add_product(out: Array, matrix: sparse.csr_array, dense: Array) -> None:
    """`out += matrix @ dense`."""
    columns, weights = matrix.indices.astype(np.uint32), matrix.data.astype(np.float32, copy=False)
    _add_rows(out, matrix.indptr.astype(np.int64), columns, weights, dense)


@kernel
def _add_rows(out: Array, starts: Array, columns: Array, weights: Array, dense: Array) -> None:
    size = dense.strides[0]
    for row in range(len(out)):
        total = out[row]
        for entry in range(starts[row], starts[row + 1]):
            later = address(dense) + size * columns[min(entry + LOOKAHEAD, len(columns) - 1)]
            for line in range(0, size, CACHE_LINE):
                prefetch(later + line)
            weight, other = weights[entry], dense[columns[entry]]
            for at in range(len(total)):
                total[unsigned(at)] += weight * other[unsigned(at)]
