"""Jacobi's method for orthomax: each pair of columns is rotated by the angle that is best for it."""

import math

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, kernel

OVERRELAXATION = 1.7  # any factor below 2 still lowers the criterion, and this one needs fewer sweeps


@kernel
def rotate_pairs(columns: Array, rotation: Array, first: Array, second: Array, kappa: float) -> float:
    """Rotate each of `first` with each later one of `second`. Returns how far the criterion fell.

    Both matrices hold a column a row. Under rotation, Crawford and Ferguson's criterion is a constant
    less a quarter of: the sum of fourth powers, less kappa x the sum of each column's squared sum of squares.
    """
    decrease = 0.0
    for p in first:
        for q in second:
            if q <= p:
                continue
            sum_u = sum_v = sum_squares = sum_uv = f32(0)
            for at in range(columns.shape[1]):
                x, y = columns[p, at], columns[q, at]
                u, v = x * x - y * y, f32(2) * x * y
                sum_u += u
                sum_v += v
                sum_squares += u * u - v * v
                sum_uv += u * v
            sine = 2 * (sum_uv - kappa * sum_u * sum_v)
            cosine = sum_squares - kappa * (sum_u * np.float64(sum_u) - sum_v * np.float64(sum_v))
            angle = math.atan2(sine, cosine) / 4
            if abs(angle) > 1e-4:
                angle *= OVERRELAXATION
                decrease += (sine * math.sin(4 * angle) + cosine * (math.cos(4 * angle) - 1)) / 16
                _rotate(columns, p, q, angle)
                _rotate(rotation, p, q, angle)
    return decrease


@kernel
def _rotate(matrix: Array, p: int, q: int, angle: float) -> None:
    cosine, sine = f32(math.cos(angle)), f32(math.sin(angle))
    one, other = matrix[p], matrix[q]
    for at in range(len(one)):
        one[at], other[at] = cosine * one[at] + sine * other[at], cosine * other[at] - sine * one[at]
