"""GloVe's AdaGrad step on co-occurrence cells."""

import numpy as np

from harness.embedding import Array
from harness.jit import kernel

from .imparting import Imparting, push

f32 = np.float32
CLIP = f32(100)


@kernel
def train(
    vectors: Array, squares: Array, biases: Array, cells: Array, imparting: Imparting, x_max: float, rate: float
) -> tuple[float, float]:
    """Rows are the words, then the contexts. `biases` has each row's bias and its summed squared steps."""
    starts, dims, signs, k = imparting
    size, width = len(vectors) // 2, vectors.shape[1]
    pulls = np.zeros((2, width), f32)  # the imparting term's share of each side's gradient
    steps = np.zeros((2, width), f32)
    loss = 0.0
    for cell in cells:
        i, j = np.uint64(cell.row), np.uint64(size + cell.column)
        dot = f32(0)
        for d in range(width):
            dot += vectors[i, d] * vectors[j, d]
        log_count = np.log(cell.count)
        residual = dot + biases[i, 0] + biases[j, 0] - log_count
        weight = np.exp(f32(0.75) * min(log_count - f32(np.log(x_max)), f32(0)))
        error = weight * residual
        loss += error * residual / 2

        for side, word, row in ((0, cell.row, i), (1, cell.column, j)):
            for entry in range(starts[word], starts[word + 1]):
                pulls[side, dims[entry]] = weight * k * signs[entry] * push(signs[entry] * vectors[row, dims[entry]])
        for d in range(width):
            steps[0, d] = f32(rate) * (min(max(error * vectors[j, d], -CLIP), CLIP) - pulls[0, d])
            steps[1, d] = f32(rate) * (min(max(error * vectors[i, d], -CLIP), CLIP) - pulls[1, d])
        for side, word, row in ((0, cell.row, i), (1, cell.column, j)):
            for d in range(width):
                vectors[row, d] -= steps[side, d] / np.sqrt(squares[row, d])
                squares[row, d] += steps[side, d] * steps[side, d]
            biases[row, 0] -= error / np.sqrt(biases[row, 1])
            biases[row, 1] += error * error
            for entry in range(starts[word], starts[word + 1]):
                pulls[side, dims[entry]] = 0
    return loss, float(len(cells))
