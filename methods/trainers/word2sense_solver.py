"""The expectation step of a topic model in which each word is a document of its contexts."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, kernel

from ..core.simd import address
from ..core.tiles import TILE_COLUMNS, add_rows, dot_row, four_from


@kernel
def e_step(cells: Array, keep: Array, own: Array, others: Array, gains: Array) -> tuple[float, float]:
    """Add to `gains`, which times `own` are the rows' expected topic counts. Returns a loss and its weight.

    A cell's chance is its row of `own` times its column's row of `others`. The counts are symmetric, so
    this serves for p(topic | word) given p(context | topic), and for the reverse.
    """
    size, base = own.strides[0], address(others)
    columns = np.full(TILE_COLUMNS, base)
    shares = np.zeros(TILE_COLUMNS, f32)
    loss = weight = 0.0
    at = 0
    while at < len(cells):
        row, count = cells[at].row, 0
        while count < TILE_COLUMNS and at + count < len(cells) and cells[at + count].row == row:
            columns[count] = base + size * cells[at + count].column
            count += 1
        ahead = base + size * cells[min(at + TILE_COLUMNS, len(cells) - 1)].column
        dot_row(address(own) + size * row, four_from(columns, 0), size, address(shares), ahead)
        for index in range(count):
            kept = cells[at + index].count * keep[row] * keep[cells[at + index].column]  # as if subsampled
            loss -= kept * np.log(shares[index])
            weight += kept
            shares[index] = kept / shares[index]
        add_rows(address(gains) + size * row, columns, shares, count, size, mutual=False)
        at += count
    return loss, weight
