"""GloVe's step on co-occurrence cells, with one AdaGrad sum for each row rather than for each coordinate."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, kernel

from ..core.imparting import Imparting, push
from ..core.simd import VECTOR_BYTES, address, load, prefetch, splat, store, total

# What a row has besides its vector. The sums are AdaGrad's; `decay` is a cell's share of the ridge penalty.
ROW = np.dtype([(name, "<f4") for name in ("bias", "bias_sum", "vector_sum", "decay")])
AHEAD = 2  # cells


def weights_and_logs(cells: Array, x_max: float) -> tuple[Array, Array]:
    logs = np.log(np.ascontiguousarray(cells["count"]))
    return np.exp(f32(0.75) * np.minimum(logs - f32(np.log(x_max)), 0)), logs


@kernel
def train(
    vectors: Array,
    rows: Array,
    cells: Array,
    weights: Array,
    logs: Array,
    imparting: Imparting,
    dim: int,
    rate: float,
    rate_scale: float,
) -> tuple[float, float]:
    """Rows are the words, then the contexts. `rate_scale` scales every step."""
    starts, dims, signs, k = imparting
    words = len(vectors) // 2
    base, size = address(vectors), vectors.strides[0]
    per_coordinate = f32(rate * rate / dim)
    loss = 0.0
    for index in range(len(cells)):
        word = np.int64(cells[index].row)
        context = words + cells[index].column
        weight = weights[index]
        upcoming = cells[min(index + AHEAD, len(cells) - 1)]
        w, c = base + size * word, base + size * context
        w_row, c_row = rows[word], rows[context]
        w_rate = f32(rate * rate_scale) / np.sqrt(w_row.vector_sum)
        c_rate = f32(rate * rate_scale) / np.sqrt(c_row.vector_sum)

        dots = w_squares = c_squares = splat(0)
        for at in range(0, size, VECTOR_BYTES):
            w_old, c_old = load(w + at), load(c + at)
            dots = dots + w_old * c_old
            w_squares = w_squares + w_old * w_old
            c_squares = c_squares + c_old * c_old
            prefetch(base + size * (words + upcoming.column) + at)
        w_square, c_square = total(w_squares), total(c_squares)
        residual = total(dots) + (w_row.bias + c_row.bias - logs[index])
        error = weight * residual
        loss += error * residual / 2

        # Stepping on the error that will be left after the step never overshoots, whatever the rate.
        damped = error / (f32(1) + weight * (w_rate * c_square + c_rate * w_square))
        w_kept = splat(max(f32(1) - w_rate * w_row.decay, f32(0)))
        c_kept = splat(max(f32(1) - c_rate * c_row.decay, f32(0)))
        w_gain, c_gain = splat(w_rate * damped), splat(c_rate * damped)
        for at in range(0, size, VECTOR_BYTES):
            w_old, c_old = load(w + at), load(c + at)
            store(w + at, w_kept * w_old - w_gain * c_old)
            store(c + at, c_kept * c_old - c_gain * w_old)
            prefetch(base + size * upcoming.row + at)

        for place, own_rate, square in (word, w_rate, c_square), (context, c_rate, w_square):
            row = rows[place]
            member = place if place < words else place - words
            row.vector_sum += per_coordinate * error * error * square
            row.bias -= f32(rate_scale) * damped / np.sqrt(row.bias_sum)
            row.bias_sum += error * error
            for entry in range(starts[member], starts[member + 1]):
                axis, sign = dims[entry], signs[entry]
                vectors[place, axis] += own_rate * weight * k * sign * push(sign * vectors[place, axis])
    return loss, float(len(cells))
