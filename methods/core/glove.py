"""GloVe's step on co-occurrence cells, with one AdaGrad sum for each row rather than for each coordinate."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, kernel

from .imparting import Imparting, push
from .lanes import fetch, load, splat, store, total
from .simd import VECTOR_BYTES, address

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
    cooling: float,
) -> tuple[float, float]:
    """Rows are the words, then the contexts. `cooling` scales every step."""
    starts, dims, signs, k = imparting
    words, size, base = len(vectors) // 2, vectors.strides[0], address(vectors)
    loss, per_coordinate, one = 0.0, f32(rate * rate / dim), f32(1)
    for index in range(len(cells)):
        word, context, weight = np.int64(cells[index].row), words + cells[index].column, weights[index]
        coming = cells[min(index + AHEAD, len(cells) - 1)]
        w, c, w_row, c_row = base + size * word, base + size * context, rows[word], rows[context]
        w_rate = f32(rate * cooling) / np.sqrt(w_row.vector_sum)
        c_rate = f32(rate * cooling) / np.sqrt(c_row.vector_sum)

        dots = w_squares = c_squares = splat(0)
        for at in range(0, size, VECTOR_BYTES):
            w_old, c_old = load(w + at), load(c + at)
            dots, w_squares, c_squares = (
                dots + w_old * c_old,
                w_squares + w_old * w_old,
                c_squares + c_old * c_old,
            )
            fetch(base + size * (words + coming.column) + at)
        w_square, c_square = total(w_squares), total(c_squares)
        residual = total(dots) + (w_row.bias + c_row.bias - logs[index])
        error = weight * residual
        loss += error * residual / 2

        # Stepping on the error that will be left after the step never overshoots, whatever the rate.
        damped = error / (one + weight * (w_rate * c_square + c_rate * w_square))
        w_kept, c_kept = (
            splat(max(one - w_rate * w_row.decay, f32(0))),
            splat(max(one - c_rate * c_row.decay, f32(0))),
        )
        w_gain, c_gain = splat(w_rate * damped), splat(c_rate * damped)
        for at in range(0, size, VECTOR_BYTES):
            w_old, c_old = load(w + at), load(c + at)
            store(w + at, w_kept * w_old - w_gain * c_old)
            store(c + at, c_kept * c_old - c_gain * w_old)
            fetch(base + size * coming.row + at)
        for place, own_rate, square in (word, w_rate, c_square), (context, c_rate, w_square):
            row, member = rows[place], place - words * (place >= words)
            row.vector_sum += per_coordinate * error * error * square
            row.bias -= f32(cooling) * damped / np.sqrt(row.bias_sum)
            row.bias_sum += error * error
            for entry in range(starts[member], starts[member + 1]):
                pole, sign = dims[entry], signs[entry]
                vectors[place, pole] += own_rate * weight * k * sign * push(sign * vectors[place, pole])
    return loss, float(len(cells))
