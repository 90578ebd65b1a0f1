"""Register tiles over padded float32 rows, written on LLVM's portable vector type.

Rows are passed by address, so a tile can read any rows of any matrix in place.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import extending, types
from numba.core import cgutils

from harness.embedding import Array

intrinsic: Any = extending.intrinsic  # its stubs count the typing context, which callers do not pass

LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8
PADDING = 2 * LANES  # rows are a multiple of this many floats
TILE_ROWS, TILE_COLUMNS = 3, 4  # 12 accumulators and 4 operands fill AVX2's 16 registers
BLOCK = 4096  # rows handled at a time outside the kernels

FLOAT, INT32, INT64 = ir.FloatType(), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(FLOAT, LANES)
VECTOR_BYTES = 4 * LANES
ZERO = ir.Constant(VECTOR, [0.0] * LANES)


def padded(rows: int, dim: int) -> Array:
    """A zero matrix whose rows start on cache lines and hold at least `dim` floats."""
    width = -(-dim // PADDING) * PADDING
    memory = np.zeros(rows * width + 16, np.float32)
    skip = -memory.ctypes.data % 64 // 4
    return memory[skip : skip + rows * width].reshape(rows, width)


def uniform(rows: int, dim: int, low: float, high: float, seed: list[int]) -> Array:
    matrix, random = padded(rows, dim), np.random.default_rng(seed)
    for start in range(0, rows, BLOCK):
        block = matrix[start : start + BLOCK, :dim]
        block[:] = low + (high - low) * random.random(block.shape, np.float32)
    return matrix


def unpadded(matrix: Array, dim: int) -> Array:
    """Close the gaps between rows in place, since a copy would be a third matrix in memory."""
    packed = matrix.reshape(-1)[: len(matrix) * dim].reshape(-1, dim)
    for start in range(0, len(matrix), BLOCK):
        packed[start : start + BLOCK] = matrix[start : start + BLOCK, :dim].copy()
    return packed


class Emitter:
    """Shorthand for the few instructions that the tiles need. Addresses are 64-bit integers."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def pointer(self, kind: Any, address: Any, *offsets: Any) -> Any:
        pointer = self.builder.inttoptr(address, ir.IntType(8).as_pointer())
        for offset in offsets:
            pointer = self.builder.gep(pointer, [INT64(offset) if isinstance(offset, int) else offset])
        return self.builder.bitcast(pointer, kind.as_pointer())

    def load(self, kind: Any, address: Any, *offsets: Any) -> Any:
        return self.builder.load(self.pointer(kind, address, *offsets), align=4)

    def store(self, value: Any, address: Any, *offsets: Any) -> None:
        self.builder.store(value, self.pointer(value.type, address, *offsets), align=4)

    def call(self, name: str, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, name), arguments)

    def prefetch(self, address: Any, *offsets: Any) -> None:
        line, for_writing = self.pointer(ir.IntType(8), address, *offsets), (INT32(1), INT32(3), INT32(1))
        self.call("llvm.prefetch.p0", ir.VoidType(), line, *for_writing)

    def fma(self, a: Any, b: Any, c: Any) -> Any:
        return self.call(f"llvm.fmuladd.v{LANES}f32", VECTOR, a, b, c)

    def shuffle(self, a: Any, b: Any, lanes: list[int]) -> Any:
        return self.builder.shuffle_vector(a, b, ir.Constant(ir.VectorType(INT32, len(lanes)), lanes))

    def splat(self, value: Any) -> Any:
        return self.shuffle(self.builder.insert_element(ZERO, value, INT32(0)), ZERO, [0] * LANES)

    def totals(self, vectors: list[Any]) -> Any:
        """The sums of four vectors, as one vector of four."""

        def fold(a: Any, b: Any) -> Any:
            even = [lane + quad for quad in range(0, LANES, 4) for lane in (0, 2, LANES, LANES + 2)]
            return self.builder.fadd(self.shuffle(a, b, even), self.shuffle(a, b, [i + 1 for i in even]))

        mixed = fold(fold(*vectors[:2]), fold(*vectors[2:]))
        total = self.shuffle(mixed, mixed, [0, 1, 2, 3])
        for quad in range(4, LANES, 4):
            total = self.builder.fadd(total, self.shuffle(mixed, mixed, list(range(quad, quad + 4))))
        return total

    def accumulators(self, count: int) -> list[Any]:
        return [cgutils.alloca_once_value(self.builder, ZERO) for _ in range(count)]

    def accumulate(self, total: Any, a: Any, b: Any) -> None:
        self.builder.store(self.fma(a, b, self.builder.load(total)), total)

    def loop(self, start: Any, stop: Any, step: int) -> Any:
        return cgutils.for_range_slice(self.builder, start, stop, INT64(step))


def _dots(rows: int) -> Callable[..., None]:
    @intrinsic
    def tile(typing: Any, left: Any, right: Any, size: Any, out: Any, stride: Any, ahead: Any) -> Any:
        """Write the dot products of `rows` rows with four rows to `out`, whose rows lie `stride` apart.

        `left` and `right` point to lists of row addresses. Rows hold `size` bytes. The row at `ahead`
        is fetched into the cache meanwhile, which spreads memory traffic over the arithmetic.
        """

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            left, right, size, out, stride, ahead = arguments
            emit = Emitter(builder)
            lefts = [emit.load(INT64, left, 8 * i) for i in range(rows)]
            rights = [emit.load(INT64, right, 8 * j) for j in range(TILE_COLUMNS)]
            sums = [emit.accumulators(TILE_COLUMNS) for _ in lefts]
            with emit.loop(INT64(0), size, 2 * VECTOR_BYTES) as (at, _):
                for line in range(0, 2 * VECTOR_BYTES, 64):
                    emit.prefetch(ahead, at, line)
                for half in (0, VECTOR_BYTES):
                    operands = [emit.load(VECTOR, row, at, half) for row in lefts]
                    for j, row in enumerate(rights):
                        column = emit.load(VECTOR, row, at, half)
                        for i, operand in enumerate(operands):
                            emit.accumulate(sums[i][j], operand, column)
            for i in range(rows):
                totals = emit.totals([builder.load(total) for total in sums[i]])
                emit.store(totals, out, builder.mul(stride, INT64(i)))

        return types.void(*[types.int64] * 6), generate

    return tile


dot_tile, dot_row = _dots(TILE_ROWS), _dots(1)


def _update(mutual: bool) -> Callable[..., None]:
    @intrinsic
    def update(typing: Any, row: Any, others: Any, gains: Any, count: Any, size: Any) -> Any:
        """Add the sum of gain x other, over `count` rows, to `row`. If mutual, each gets gain x `row`."""

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            row, others, gains, count, size = arguments
            emit = Emitter(builder)
            wide_end = builder.sub(size, builder.urem(size, INT64(6 * VECTOR_BYTES)))
            for start, stop, vectors in (INT64(0), wide_end, 6), (wide_end, size, 2):
                offsets = range(0, vectors * VECTOR_BYTES, VECTOR_BYTES)
                with emit.loop(start, stop, vectors * VECTOR_BYTES) as (at, _):
                    own = [emit.load(VECTOR, row, at, offset) for offset in offsets]
                    sums = emit.accumulators(vectors)
                    with emit.loop(INT64(0), count, 1) as (index, _):
                        other = emit.load(INT64, others, builder.mul(index, INT64(8)))
                        gain = emit.splat(emit.load(FLOAT, gains, builder.mul(index, INT64(4))))
                        for offset, value, total in zip(offsets, own, sums, strict=True):
                            old = emit.load(VECTOR, other, at, offset)
                            emit.accumulate(total, gain, old)
                            if mutual:
                                emit.store(emit.fma(gain, value, old), other, at, offset)
                    for offset, value, total in zip(offsets, own, sums, strict=True):
                        emit.store(builder.fadd(value, builder.load(total)), row, at, offset)

        return types.void(*[types.int64] * 5), generate

    return update


exchange, add_rows = _update(mutual=True), _update(mutual=False)


@intrinsic
def address(typing: Any, array: Any) -> Any:
    """Where an array's data starts. The caller keeps the array alive."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(context.make_array(array)(context, builder, arguments[0]).data, INT64)

    return types.int64(array), generate
