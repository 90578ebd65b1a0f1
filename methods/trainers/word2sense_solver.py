"""The expectation step of a topic model in which each word is a document of its contexts."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, inlined, kernel

from ..core.simd import VECTOR_BYTES, address, fma, load, prefetch, splat, store, store_totals

AT_ONCE = 4  # cells of one row


@kernel
def e_step(cells: Array, keep: Array, own: Array, others: Array, gains: Array) -> tuple[float, float]:
    """Add to `gains`, which times `own` are the rows' expected topic counts. Returns a loss and its weight.

    A cell's chance is its row of `own` times its column's row of `others`. The counts are symmetric, so
    this serves for p(topic | word) given p(context | topic), and for the reverse.
    """
    size, base = own.strides[0], address(others)
    columns = np.full(AT_ONCE, base)
    shares = np.zeros(AT_ONCE, f32)
    loss = weight = 0.0
    at = 0
    while at < len(cells):
        row, count = cells[at].row, 0
        while count < AT_ONCE and at + count < len(cells) and cells[at + count].row == row:
            columns[count] = base + size * cells[at + count].column
            count += 1
        ahead = base + size * cells[min(at + AT_ONCE, len(cells) - 1)].column
        _dot_products(address(own) + size * row, columns, size, shares, ahead)
        for index in range(count):
            kept = cells[at + index].count * keep[row] * keep[cells[at + index].column]  # as if subsampled
            loss -= kept * np.log(shares[index])
            weight += kept
            shares[index] = kept / shares[index]
        shares[count:] = 0
        _add_rows(address(gains) + size * row, columns, shares, size)
        at += count
    return loss, weight


@inlined
def _dot_products(row: int, others: Array, size: int, out: Array, ahead: int) -> None:
    """Of a row with four. Rows are passed by address. The one at `ahead` is fetched meanwhile."""
    first, second, third, fourth = others
    a = b = c = d = splat(0)
    for at in range(0, size, VECTOR_BYTES):
        prefetch(ahead + at)
        own = load(row + at)
        a = fma(own, load(first + at), a)
        b = fma(own, load(second + at), b)
        c = fma(own, load(third + at), c)
        d = fma(own, load(fourth + at), d)
    store_totals(address(out), a, b, c, d)


@inlined
def _add_rows(row: int, others: Array, gains: Array, size: int) -> None:
    """Add the sum of gain x other, over four rows, to `row`."""
    first, second, third, fourth = others
    a, b, c, d = splat(gains[0]), splat(gains[1]), splat(gains[2]), splat(gains[3])
    for at in range(0, size, VECTOR_BYTES):
        sums = fma(b, load(second + at), a * load(first + at))
        sums = fma(d, load(fourth + at), fma(c, load(third + at), sums))
        store(row + at, load(row + at) + sums)
