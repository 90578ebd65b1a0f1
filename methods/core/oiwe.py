"""Non-negative skip-gram on one matrix, by projected gradient steps that shrink until they zero little.

Rows are passed by address, and hold `size` bytes.
"""

import math

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, kernel

from .lanes import above, bits_set, fetch, larger, load, splat, store, total
from .replicas import Replica, merge
from .sampling import draw
from .simd import VECTOR_BYTES, address
from .skipgram import sigmoid

DECAY, MOST_ZEROED = f32(1e-8), 4
SHRINKING = (0.6 ** np.arange(10)).astype(f32)
LOSS_EVERY = 64
AHEAD = 6  # tokens


@kernel
def shrunk(row: int, direction: int, size: int, gain: float, coming: int) -> float:
    """The longest of ten shrinking steps that zeroes at most four coordinates, or else the shortest.

    The row at `coming` is fetched into the cache meanwhile.
    """
    longest, shortest, fetched = 0, len(SHRINKING) - 1, 0
    while longest < shortest:  # a shorter step never zeroes more, so bisect
        attempt = (longest + shortest) // 2
        length, zeroed = splat(gain * SHRINKING[attempt]), 0
        for start in range(0, size, 2 * VECTOR_BYTES):
            for at in start, start + VECTOR_BYTES:
                old = load(row + at)
                new = old + length * load(direction + at)
                zeroed += bits_set(above(old, splat(0)) & above(splat(DECAY), new))
            fetch(coming + fetched + start // 2)
        fetched = size // 2
        fits = zeroed <= MOST_ZEROED
        longest, shortest = (longest, attempt) if fits else (attempt + 1, shortest)
    return gain * SHRINKING[longest]


@kernel
def train(
    vectors: Array,
    replica: Replica,
    rates: Array,
    tokens: Array,
    spans: Array,
    noise: Array,
    negative: int,
    all_tokens: float,
    state: Array,
    scratch: Array,
    cooling: float,
) -> tuple[float, float]:
    """`scratch` is a row of zeros, in which a centre's gradient is summed."""
    own, merged, merge_every = replica
    size, gradient, zero, decay = vectors.strides[0], address(scratch), splat(0), splat(DECAY)

    def place(word: int) -> int:
        return (address(own) if word < len(own) else address(vectors)) + size * word

    coming = draw(noise, state)
    loss = measured = 0.0
    for span in range(len(spans)):
        middle, first, stop = spans[span, 0], spans[span, 1], spans[span, 2]
        word = tokens[middle]
        if span % merge_every == 0 and word < len(own):
            merge(vectors, own, merged, word)
        centre, later = place(word), place(tokens[min(middle + AHEAD, len(tokens) - 1)])
        for near in range(first, stop):
            if near == middle:
                continue
            for attempt in range(1 + negative):
                target = coming if attempt else tokens[near]
                if attempt:
                    coming = draw(noise, state)
                if attempt and target == tokens[near]:
                    continue
                other, even, odd = place(target), zero, zero
                for at in range(0, size, 2 * VECTOR_BYTES):
                    even = even + load(centre + at) * load(other + at)
                    odd = odd + load(centre + at + VECTOR_BYTES) * load(other + at + VECTOR_BYTES)
                dot = total(even + odd)
                error = -sigmoid(dot) if attempt else sigmoid(-dot)
                gain = f32(error * rates[target] * cooling)
                if attempt:  # a true context only grows
                    gain = shrunk(other, centre, size, gain, place(coming))
                for at in range(0, size, VECTOR_BYTES):
                    old = load(other + at)
                    store(gradient + at, load(gradient + at) + splat(error) * old)
                    store(other + at, larger(zero, old + splat(gain) * load(centre + at) - decay))
                rates[target] *= max(1 - 10 / all_tokens, 0.5)
                if span % LOSS_EVERY == 0:
                    loss -= math.log(sigmoid(-dot if attempt else dot))
                    measured += attempt == 0
            gain = shrunk(centre, gradient, size, f32(rates[word] * cooling), later)
            for at in range(0, size, VECTOR_BYTES):
                store(
                    centre + at, larger(zero, load(centre + at) + splat(gain) * load(gradient + at) - decay)
                )
                store(gradient + at, zero)
            rates[word] *= max(1 - 100 / all_tokens, 0.5)
    return loss, measured
