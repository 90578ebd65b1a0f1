"""The expectation step of a topic model in which each word is a document of its contexts."""

import numpy as np

from harness.embedding import Array
from harness.jit import kernel

f32 = np.float32


@kernel
def expect(cells: Array, keep: Array, mixes: Array, emissions: Array, mix_gains: Array, emission_gains: Array) -> tuple[float, float]:
    """Add to the gains, which times their parameters are the expected topic counts. Returns loss and weight.

    `mixes` is p(topic | word) and `emissions` p(context | topic), both a row a word.
    """
    loss = weight = 0.0
    for cell in cells:
        i, j = np.uint64(cell.row), np.uint64(cell.column)
        chance = f32(0)
        for k in range(mixes.shape[1]):
            chance += mixes[i, k] * emissions[j, k]
        count = cell.count * keep[i] * keep[j]  # what subsampling would leave of it
        for k in range(mixes.shape[1]):
            mix_gains[i, k] += count / chance * emissions[j, k]
        for k in range(mixes.shape[1]):
            emission_gains[j, k] += count / chance * mixes[i, k]
        loss -= count * np.log(chance)
        weight += count
    return loss, weight
