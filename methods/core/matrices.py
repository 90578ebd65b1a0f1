"""Matrices whose rows are padded to whole registers of int16, which are pairs of registers of float32."""

import math

import numpy as np

from harness.embedding import Array

from .simd import CACHE_LINE, LANES

PADDING = 2 * LANES  # rows are a multiple of this many numbers
BLOCK = 4096  # rows handled at a time


def blocks(rows: int) -> list[slice]:
    return [slice(start, min(start + BLOCK, rows)) for start in range(0, rows, BLOCK)]


def zeros(rows: int, dim: int, dtype: type[np.number] = np.float32) -> Array:
    """Rows start on cache lines and hold at least `dim` numbers."""
    width = math.ceil(dim / PADDING) * PADDING
    memory = np.zeros(rows * width + CACHE_LINE, dtype)
    skip = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    return memory[skip : skip + rows * width].reshape(rows, width)


def uniform(rows: int, dim: int, low: float, high: float, seed: list[int]) -> Array:
    matrix = zeros(rows, dim)
    random = np.random.default_rng(seed)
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
