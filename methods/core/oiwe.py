"""Non-negative skip-gram on one matrix, by projected gradient steps that shrink until they zero little."""

import math

import numpy as np

from harness.embedding import Array
from harness.jit import f32, kernel

from .replicas import Replica, merge
from .sampling import draw
from .simd import address, prefetch, row_at
from .skipgram import sigmoid

DECAY, MOST_ZEROED = f32(1e-8), 4
SHRINKING = (0.6 ** np.arange(10)).astype(f32)
LOSS_EVERY = 64


@kernel
def step(row: Array, direction: Array, width: int, gain: float) -> None:
    """Take the longest of ten shrinking steps that zeroes at most four coordinates, or else the shortest."""
    longest, shortest, attempt = 0, len(SHRINKING) - 1, 0
    while longest < shortest:  # a shorter step never zeroes more, so bisect
        size, zeroed = f32(gain) * SHRINKING[attempt], f32(0)
        for d in range(width):
            zeroed += f32((row[d] > f32(0)) & (row[d] + size * direction[d] <= DECAY))
        if zeroed <= MOST_ZEROED:
            shortest = attempt
        else:
            longest = attempt + 1
        attempt = (longest + shortest) // 2
    size = f32(gain) * SHRINKING[longest]
    for d in range(width):
        row[d] = max(row[d] + size * direction[d] - DECAY, f32(0))


@kernel
def train(
    vectors: Array,
    replica: Replica,
    rates: Array,
    tokens: Array,
    spans: Array,
    noise: Array,
    negative: int,
    total: float,
    state: Array,
) -> tuple[float, float]:
    own, merged, merge_every = replica
    width, before, gradient = (
        vectors.shape[1],
        np.zeros(vectors.shape[1], f32),
        np.zeros(vectors.shape[1], f32),
    )

    def place(word: int) -> int:
        return (address(own) if word < len(own) else address(vectors)) + 4 * width * word

    coming = draw(noise, state)
    loss = measured = 0.0
    for span in range(len(spans)):
        word = tokens[spans[span, 0]]
        if span % merge_every == 0 and word < len(own):
            merge(vectors, own, merged, word)
        centre = row_at(place(word))
        for at in range(spans[span, 1], spans[span, 2]):
            if at == spans[span, 0]:
                continue
            for d in range(width):
                before[d], gradient[d] = centre[d], 0
            for attempt in range(1 + negative):
                target = coming if attempt else tokens[at]
                if attempt:
                    coming = draw(noise, state)
                    prefetch(place(coming), 4 * width)
                if attempt and target == tokens[at]:
                    continue
                other, dot = row_at(place(target)), f32(0)
                for d in range(width):
                    dot += before[d] * other[d]
                error = -sigmoid(dot) if attempt else sigmoid(-dot)
                for d in range(width):
                    gradient[d] += error * other[d]
                step(other, row_at(address(before)), width, error * rates[target])
                rates[target] *= max(1 - 10 / total, 0.5)
                if span % LOSS_EVERY == 0:
                    loss -= math.log(sigmoid(-dot if attempt else dot))
                    measured += attempt == 0
            step(centre, row_at(address(gradient)), width, rates[word])
            rates[word] *= max(1 - 100 / total, 0.5)
    return loss, measured
