"""Dot products and updates of several padded rows at once, with the sums kept in registers.

Rows are passed by address, so a tile can read any rows of any matrix in place. They hold `size` bytes.
"""

from typing import Any

from harness.embedding import Array
from harness.runtime.jit import inlined

from .simd import CACHE_LINE, VECTOR_BYTES, fma, load, prefetch, splat, store, store_totals

TILE_ROWS, TILE_COLUMNS = 3, 4  # 12 sums and 4 operands fill AVX2's 16 registers
PAIR_BYTES = 2 * VECTOR_BYTES

Pair = tuple[Any, Any]
Three = tuple[Any, Any, Any]
Four = tuple[Any, Any, Any, Any]


@inlined
def three_from(rows: Array, start: int) -> Three:
    return rows[start], rows[start + 1], rows[start + 2]


@inlined
def four_from(rows: Array, start: int) -> Four:
    return rows[start], rows[start + 1], rows[start + 2], rows[start + 3]


@inlined
def dot_tile(left: Three, right: Four, size: int, out: int, stride: int, ahead: int) -> None:
    """Write the dot products of three rows with four to `out`, whose rows lie `stride` bytes apart.

    The row at `ahead` is fetched into the cache meanwhile, which spreads memory traffic over the arithmetic.
    """
    a = b = c = d = splat(0), splat(0), splat(0)
    for start in range(0, size, PAIR_BYTES):
        _prefetch_pair(ahead + start)
        for at in range(start, start + PAIR_BYTES, VECTOR_BYTES):
            operands = load(left[0] + at), load(left[1] + at), load(left[2] + at)
            a = _add_products(a, operands, load(right[0] + at))
            b = _add_products(b, operands, load(right[1] + at))
            c = _add_products(c, operands, load(right[2] + at))
            d = _add_products(d, operands, load(right[3] + at))
    store_totals(out, a[0], b[0], c[0], d[0])
    store_totals(out + stride, a[1], b[1], c[1], d[1])
    store_totals(out + 2 * stride, a[2], b[2], c[2], d[2])


@inlined
def dot_row(left: int, right: Four, size: int, out: int, ahead: int) -> None:
    """The same for one row with four."""
    a = b = c = d = splat(0)
    for start in range(0, size, PAIR_BYTES):
        _prefetch_pair(ahead + start)
        for at in range(start, start + PAIR_BYTES, VECTOR_BYTES):
            operand = load(left + at)
            a = fma(operand, load(right[0] + at), a)
            b = fma(operand, load(right[1] + at), b)
            c = fma(operand, load(right[2] + at), c)
            d = fma(operand, load(right[3] + at), d)
    store_totals(out, a, b, c, d)


@inlined
def add_rows(row: int, others: Array, gains: Array, count: int, size: int, mutual: bool) -> None:
    """Add the sum of gain x other, over `count` rows, to `row`. If `mutual`, each gets gain x `row`."""
    zero = splat(0), splat(0)
    wide_end = size - size % (3 * PAIR_BYTES)
    for at in range(0, wide_end, 3 * PAIR_BYTES):
        own_a = _load_pair(row + at)
        own_b = _load_pair(row + at + PAIR_BYTES)
        own_c = _load_pair(row + at + 2 * PAIR_BYTES)
        a = b = c = zero
        for index in range(count):
            other, gain = others[index] + at, splat(gains[index])
            a = _add_pair(a, own_a, other, gain, mutual)
            b = _add_pair(b, own_b, other + PAIR_BYTES, gain, mutual)
            c = _add_pair(c, own_c, other + 2 * PAIR_BYTES, gain, mutual)
        _store_sum(row + at, own_a, a)
        _store_sum(row + at + PAIR_BYTES, own_b, b)
        _store_sum(row + at + 2 * PAIR_BYTES, own_c, c)
    for at in range(wide_end, size, PAIR_BYTES):
        own, sums = _load_pair(row + at), zero
        for index in range(count):
            sums = _add_pair(sums, own, others[index] + at, splat(gains[index]), mutual)
        _store_sum(row + at, own, sums)


@inlined
def _add_products(sums: Three, operands: Three, factor: Any) -> Three:
    return (
        fma(operands[0], factor, sums[0]),
        fma(operands[1], factor, sums[1]),
        fma(operands[2], factor, sums[2]),
    )


@inlined
def _prefetch_pair(at: int) -> None:
    for line in range(0, PAIR_BYTES, CACHE_LINE):
        prefetch(at + line)


@inlined
def _load_pair(at: int) -> Pair:
    return load(at), load(at + VECTOR_BYTES)


@inlined
def _add_pair(sums: Pair, own: Pair, other: int, gain: Any, mutual: bool) -> Pair:
    first, second = _load_pair(other)
    if mutual:
        store(other, fma(gain, own[0], first))
        store(other + VECTOR_BYTES, fma(gain, own[1], second))
    return fma(gain, first, sums[0]), fma(gain, second, sums[1])


@inlined
def _store_sum(at: int, left: Pair, right: Pair) -> None:
    store(at, left[0] + right[0])
    store(at + VECTOR_BYTES, left[1] + right[1])
