"""Rows of 16-bit fixed-point numbers, which take half the memory traffic and instructions of floats.

A coordinate runs from -8 to 8 in steps of 1/4096, and stops at either end. A gain runs from -1 to 1.
Rows are passed by address, and hold `size` bytes.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from harness.embedding import Array
from harness.runtime.jit import inlined

from .. import matrices
from ..simd import (
    CPU_FEATURES,
    INT32,
    INTEGERS,
    LANES,
    VECTOR,
    VECTOR_BYTES,
    call,
    instruction,
    load,
    prefetch,
    register,
    shuffle,
    splat,
    store,
    store_totals,
)

ONE = 1 << 12  # as a coordinate
GAIN_ONE = 1 << 15
LARGEST = (1 << 15) - 1
LEAST_GAIN = 16  # the dither for a smaller one would drown the row
DITHER_LEVELS = 64

SHORTS = ir.VectorType(ir.IntType(16), 2 * LANES)
WIDENED = ir.VectorType(INT32, 2 * LANES)

Four = tuple[int, int, int, int]


def to_floats(rows: Array, dim: int) -> Array:
    return np.multiply(rows[:, :dim], 1 / ONE, dtype=np.float32)


def reaches_limit(rows: Array) -> bool:
    return bool(rows.max() >= LARGEST or rows.min() <= -LARGEST)


def dither_rows(dim: int) -> Array:
    """Each column has evenly spaced gains from -1 to 1, in an order of its own. The padding has none."""
    levels = (np.arange(DITHER_LEVELS) + 0.5) / DITHER_LEVELS * 2 - 1
    rows = matrices.zeros(DITHER_LEVELS, dim, np.int16)
    rows[:, :dim] = np.random.default_rng(0).permuted(np.tile(GAIN_ONE * levels, (dim, 1)), axis=1).T
    return rows


@inlined
def dot_products(row: int, others: Four, size: int, out: int, ahead: int) -> None:
    """Write those of a row with four as floats, times ONE squared. Meanwhile, fetch the row at `ahead`."""
    a = b = c = d = splat(0)
    for at in range(0, size, VECTOR_BYTES):
        prefetch(ahead + at)
        own = load(row + at)
        a = _add_products(a, own, load(others[0] + at))
        b = _add_products(b, own, load(others[1] + at))
        c = _add_products(c, own, load(others[2] + at))
        d = _add_products(d, own, load(others[3] + at))
    store_totals(out, _as_floats(a), _as_floats(b), _as_floats(c), _as_floats(d))


@inlined
def copy_dithered(row: int, dither: int, least_gain: int, size: int, scratch: int) -> None:
    """Put into `scratch` a row of dither, then `row` with it added.

    Times the least gain, the dither spans one step of a coordinate. Products are then rounded up or down
    at random, which leaves a 64th of the bias that adds up over a frequent word's many updates.
    """
    width = repeated(GAIN_ONE // (2 * least_gain))
    for at in range(0, size, VECTOR_BYTES):
        noise = scaled(load(dither + at), width)
        store(scratch + at, noise)
        store(scratch + size + at, added(load(row + at), noise))


@inlined
def exchange(row: int, others: Four, gains: Four, size: int, scratch: int) -> None:
    """Add gain x other to `row`, and to each other its gain times the row that `copy_dithered` kept."""
    a, b, c, d = repeated(gains[0]), repeated(gains[1]), repeated(gains[2]), repeated(gains[3])
    for at in range(0, size, VECTOR_BYTES):
        noise, before, own = load(scratch + at), load(scratch + size + at), load(row + at)
        own = added(own, _exchange_one(others[0] + at, a, before, noise))
        own = added(own, _exchange_one(others[1] + at, b, before, noise))
        own = added(own, _exchange_one(others[2] + at, c, before, noise))
        own = added(own, _exchange_one(others[3] + at, d, before, noise))
        store(row + at, own)


@inlined
def _exchange_one(other: int, gain: Any, before: Any, noise: Any) -> Any:
    old = load(other)
    store(other, added(old, scaled(gain, before)))
    return scaled(gain, added(old, noise))


def _shorts(builder: Any, *registers: Any) -> list[Any]:
    return [builder.bitcast(each, SHORTS) for each in registers]


def _products(builder: Any, a: Any, b: Any) -> Any:
    return builder.mul(*(builder.sext(each, WIDENED) for each in _shorts(builder, a, b)))


@instruction(register(types.int16))
def repeated(builder: Any, value: Any) -> Any:
    zero = ir.Constant(SHORTS, [0] * SHORTS.count)
    first = builder.insert_element(zero, value, INT32(0))
    return builder.bitcast(shuffle(builder, first, zero, [0] * SHORTS.count), VECTOR)


@instruction(register(register, register))
def added(builder: Any, a: Any, b: Any) -> Any:
    sums = call(builder, f"llvm.sadd.sat.v{SHORTS.count}i16", SHORTS, *_shorts(builder, a, b))
    return builder.bitcast(sums, VECTOR)


@instruction(register(register, register))
def scaled(builder: Any, gains: Any, values: Any) -> Any:
    """The rounded products. x86 has an instruction for them, which LLVM does not find by itself."""
    if "+avx2" in CPU_FEATURES:
        name = "llvm.x86.avx512.pmul.hr.sw.512" if LANES == 16 else "llvm.x86.avx2.pmul.hr.sw"
        return builder.bitcast(call(builder, name, SHORTS, *_shorts(builder, gains, values)), VECTOR)
    half, bits = (ir.Constant(WIDENED, [each] * WIDENED.count) for each in (GAIN_ONE // 2, 15))
    rounded = builder.ashr(builder.add(_products(builder, gains, values), half), bits)
    return builder.bitcast(builder.trunc(rounded, SHORTS), VECTOR)


@instruction(register(register, register, register))
def _add_products(builder: Any, sums: Any, a: Any, b: Any) -> Any:
    """Each int32 of `sums` gains two neighbouring products."""
    products = _products(builder, a, b)
    even, odd = (shuffle(builder, products, products, list(range(at, WIDENED.count, 2))) for at in (0, 1))
    return builder.bitcast(builder.add(builder.bitcast(sums, INTEGERS), builder.add(even, odd)), VECTOR)


@instruction(register(register))
def _as_floats(builder: Any, sums: Any) -> Any:
    return builder.sitofp(builder.bitcast(sums, INTEGERS), VECTOR)
