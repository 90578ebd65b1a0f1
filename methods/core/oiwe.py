"""Non-negative skip-gram on one matrix, by projected gradient steps that shrink until they zero little."""

import math

import numpy as np

from harness.embedding import Array
from harness.jit import kernel

from .sampling import draw
from .skipgram import sigmoid

f32 = np.float32
DECAY, MOST_ZEROED = f32(1e-8), 4
SHRINKING = (0.6 ** np.arange(10)).astype(f32)
LOSS_EVERY = 64


@kernel
def step(vectors: Array, row: int, directions: Array, source: int, gain: float) -> None:
    """Take the longest of ten shrinking steps that zeroes at most four coordinates, or else the shortest."""
    longest, shortest, attempt = 0, len(SHRINKING) - 1, 0
    while longest < shortest:  # a shorter step never zeroes more, so bisect
        size, zeroed = f32(gain) * SHRINKING[attempt], np.int32(0)
        for d in range(vectors.shape[1]):
            lost = (vectors[row, d] > f32(0)) & (vectors[row, d] + size * directions[source, d] <= DECAY)
            zeroed = np.int32(zeroed + lost)
        if zeroed <= MOST_ZEROED:
            shortest = attempt
        else:
            longest = attempt + 1
        attempt = (longest + shortest) // 2
    size = f32(gain) * SHRINKING[longest]
    for d in range(vectors.shape[1]):
        vectors[row, d] = max(vectors[row, d] + size * directions[source, d] - DECAY, f32(0))


@kernel
def train(
    vectors: Array, rates: Array, tokens: Array, spans: Array, noise: Array, negative: int, total: float, state: Array
) -> tuple[float, float]:
    scratch = np.zeros((2, vectors.shape[1]), f32)  # the input's vector as it was, and its gradient
    loss = measured = 0.0
    for span in range(len(spans)):
        word = tokens[spans[span, 0]]
        for at in range(spans[span, 1], spans[span, 2]):
            if at == spans[span, 0]:
                continue
            for d in range(vectors.shape[1]):
                scratch[0, d], scratch[1, d] = vectors[word, d], 0
            for attempt in range(1 + negative):
                target = draw(noise, state) if attempt else tokens[at]
                if attempt and target == tokens[at]:
                    continue
                dot = f32(0)
                for d in range(vectors.shape[1]):
                    dot += scratch[0, d] * vectors[target, d]
                error = -sigmoid(dot) if attempt else sigmoid(-dot)
                for d in range(vectors.shape[1]):
                    scratch[1, d] += error * vectors[target, d]
                step(vectors, target, scratch, 0, error * rates[target])
                rates[target] *= max(1 - 10 / total, 0.0)
                if span % LOSS_EVERY == 0:
                    loss -= math.log(sigmoid(-dot if attempt else dot))
                    measured += attempt == 0
            step(vectors, word, scratch, 1, rates[word])
            rates[word] *= max(1 - 100 / total, 0.0)
    return loss, measured
