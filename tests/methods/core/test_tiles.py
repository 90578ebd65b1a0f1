import numpy as np
import pytest

from harness.methods.core import matrices
from harness.methods.core.simd import address
from harness.methods.core.tiles import add_rows, dot_row, dot_tile, four_from, three_from
from harness.runtime.jit import kernel

DIMS = [1, 33, 96, 130, 300]  # they end in the wide loop, in the narrow one, or use both


def row_addresses(matrix):
    return matrix.ctypes.data + matrix.strides[0] * np.arange(len(matrix))


@kernel
def dot_products(rows, size, out):
    """Of rows 0 to 3 with rows 4 to 7."""
    dot_tile(three_from(rows, 0), four_from(rows, 4), size, address(out), 16, rows[0])
    dot_row(rows[3], four_from(rows, 4), size, address(out) + 48, rows[0])


@kernel
def add_to_first(rows, gains, size, mutual):
    add_rows(rows[0], rows[1:], gains, len(gains), size, mutual)


@pytest.mark.parametrize("dim", DIMS)
def test_tiles_equal_a_matrix_product(dim):
    matrix = matrices.uniform(8, dim, -1, 1, [dim])
    found = np.zeros((4, 4), np.float32)
    dot_products(row_addresses(matrix), matrix.strides[0], found)
    assert np.allclose(found, matrix[:4] @ matrix[4:].T, atol=1e-4)


@pytest.mark.parametrize("mutual", [False, True])
@pytest.mark.parametrize("dim", DIMS)
def test_adding_rows_equals_numpy(dim, mutual):
    matrix = matrices.uniform(6, dim, -1, 1, [dim])
    gains = np.float32([0.5, -2, 0, 1, 0.25])
    expected = matrix.copy()
    expected[0] += gains @ matrix[1:]
    if mutual:
        expected[1:] += np.outer(gains, matrix[0])
    add_to_first(row_addresses(matrix), gains, matrix.strides[0], mutual)
    assert np.allclose(matrix, expected, atol=1e-5)
