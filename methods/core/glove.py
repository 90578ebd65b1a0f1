"""GloVe's AdaGrad step on co-occurrence cells."""

import numpy as np

from harness.embedding import Array
from harness.jit import f32, kernel

from .imparting import Imparting, push
from .simd import address, prefetch, row_at

CLIP = f32(100)


@kernel
def adagrad(value: float, scale: float, step: float) -> tuple[float, float]:
    """`scale` is 1 / sqrt(summed squared steps). Steps are small, so a series stands in for the root."""
    step *= scale
    square = min(step * step, f32(2 / 3))
    return value - step, scale - scale * square * (f32(1 / 2) - f32(3 / 8) * square)


@kernel
def train(
    vectors: Array,
    scales: Array,
    biases: Array,
    decays: Array,
    cells: Array,
    imparting: Imparting,
    x_max: float,
    rate: float,
) -> tuple[float, float]:
    """Rows are the words, then the contexts. `biases` has each row's bias and its summed squared steps."""
    starts, dims, signs, k = imparting
    size, width, bytes_ = len(vectors) // 2, vectors.shape[1], vectors.strides[0]
    pulls = np.zeros(2 * width, f32)  # the imparting term's share of the word's step, then of the context's
    loss, clip = 0.0, f32(rate * CLIP)
    for index in range(len(cells)):
        word, other = cells[index].row, cells[index].column
        ahead = bytes_ * (size + cells[min(index + 1, len(cells) - 1)].column)
        prefetch(address(vectors) + ahead, bytes_)
        prefetch(address(scales) + ahead, bytes_)
        w, c = row_at(address(vectors) + bytes_ * word), row_at(address(vectors) + bytes_ * (size + other))
        w_scale, c_scale = (
            row_at(address(scales) + bytes_ * word),
            row_at(address(scales) + bytes_ * (size + other)),
        )

        dot = f32(0)
        for d in range(width):
            dot += w[d] * c[d]
        log_count = np.log(cells[index].count)
        residual = dot + biases[word, 0] + biases[size + other, 0] - log_count
        weight = np.exp(f32(0.75) * min(log_count - f32(np.log(x_max)), f32(0)))
        error = weight * residual
        loss += error * residual / 2

        for side in range(2):
            member, row = (other, c) if side else (word, w)
            for entry in range(starts[member], starts[member + 1]):
                dim, sign = dims[entry], signs[entry]
                pulls[side * width + dim] = rate * weight * k * sign * push(sign * row[dim])
        gain, w_pull, c_pull = f32(rate) * error, row_at(address(pulls)), row_at(address(pulls) + bytes_)
        w_decay, c_decay = f32(rate) * decays[word], f32(rate) * decays[other]
        for d in range(width):
            w_old, c_old = w[d], c[d]
            w_step = min(max(gain * c_old, -clip), clip) + w_decay * w_old - w_pull[d]
            c_step = min(max(gain * w_old, -clip), clip) + c_decay * c_old - c_pull[d]
            w_new, c_new = adagrad(w_old, w_scale[d], w_step), adagrad(c_old, c_scale[d], c_step)
            (w[d], w_scale[d]), (c[d], c_scale[d]) = w_new, c_new
        for side in range(2):
            member = other if side else word
            biases[side * size + member, 0] -= error / np.sqrt(biases[side * size + member, 1])
            biases[side * size + member, 1] += error * error
            for entry in range(starts[member], starts[member + 1]):
                pulls[side * width + dims[entry]] = 0
    return loss, float(len(cells))
