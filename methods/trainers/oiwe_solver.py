"""Non-negative skip-gram on one matrix, by projected gradient steps that shrink until they zero little.

Rows are passed by address, and hold `size` bytes.
"""

import math
from typing import Any

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, inlined, kernel

from ..core.replicas import Replica, merge
from ..core.sampling import draw
from ..core.sigmoid import sigmoid
from ..core.simd import (
    VECTOR_BYTES,
    address,
    count_bits,
    greater,
    load,
    maximum,
    prefetch,
    splat,
    store,
    total,
)

DECAY = f32(1e-8)  # taken off every coordinate at each step
MOST_ZEROED = 4
SHRINKING = (0.6 ** np.arange(10)).astype(f32)
LOSS_EVERY = 64  # windows between those whose loss is measured
AHEAD = 6  # tokens


@kernel
def step_size(row: int, direction: int, size: int, gain: float, upcoming: int) -> float:
    """The longest of ten shrinking steps that zeroes at most four coordinates, or else the shortest.

    The row at `upcoming` is fetched into the cache meanwhile.
    """
    longest, shortest = 0, len(SHRINKING) - 1
    fetched = 0
    while longest < shortest:  # a shorter step never zeroes more, so bisect
        attempt = (longest + shortest) // 2
        length = splat(gain * SHRINKING[attempt])
        zeroed = 0
        for start in range(0, size, 2 * VECTOR_BYTES):
            for at in start, start + VECTOR_BYTES:
                old = load(row + at)
                new = old + length * load(direction + at)
                zeroed += count_bits(greater(old, splat(0)) & greater(splat(DECAY), new))
            prefetch(upcoming + fetched + start // 2)
        fetched = size // 2
        if zeroed <= MOST_ZEROED:
            shortest = attempt
        else:
            longest = attempt + 1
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
    rate_scale: float,
) -> tuple[float, float]:
    """`scratch` is a row of zeros, in which a centre's gradient is summed."""
    own, merged, merge_every = replica
    size = vectors.strides[0]
    gradient = address(scratch)

    def row_of(word: int) -> int:
        return (address(own) if word < len(own) else address(vectors)) + size * word

    next_noise = draw(noise, state)
    loss = measured = 0.0
    for span in range(len(spans)):
        middle, first, stop = spans[span, 0], spans[span, 1], spans[span, 2]
        word = tokens[middle]
        if span % merge_every == 0 and word < len(own):
            merge(vectors, own, merged, word)
        centre = row_of(word)
        later_centre = row_of(tokens[min(middle + AHEAD, len(tokens) - 1)])
        for near in range(first, stop):
            if near == middle:
                continue
            for sample in range(1 + negative):
                is_noise = sample > 0
                target = next_noise if is_noise else tokens[near]
                if is_noise:
                    next_noise = draw(noise, state)
                    if target == tokens[near]:
                        continue
                other = row_of(target)
                dot = _dot(centre, other, size)
                error = -sigmoid(dot) if is_noise else sigmoid(-dot)
                gain = f32(error * rates[target] * rate_scale)
                if is_noise:  # a true context only grows
                    gain = step_size(other, centre, size, gain, row_of(next_noise))
                for at in range(0, size, VECTOR_BYTES):
                    old = load(other + at)
                    store(gradient + at, load(gradient + at) + splat(error) * old)
                    store(other + at, _projected(old + splat(gain) * load(centre + at)))
                rates[target] *= max(1 - 10 / all_tokens, 0.5)
                if span % LOSS_EVERY == 0:
                    loss -= math.log(sigmoid(-dot if is_noise else dot))
                    if not is_noise:
                        measured += 1
            gain = step_size(centre, gradient, size, f32(rates[word] * rate_scale), later_centre)
            for at in range(0, size, VECTOR_BYTES):
                store(centre + at, _projected(load(centre + at) + splat(gain) * load(gradient + at)))
                store(gradient + at, splat(0))
            rates[word] *= max(1 - 100 / all_tokens, 0.5)
    return loss, measured


@kernel
def add_contexts(sums: Array, slots: Array, vectors: Array, text: Array, keep: Array, window: int) -> None:
    """Add the vectors of each word's contexts to its row of `sums`, if `slots` gives it one."""
    for centre in range(len(text)):
        if text[centre] < 0 or slots[text[centre]] < 0:
            continue
        slot = slots[text[centre]]
        for direction in (-1, 1):
            for distance in range(1, window + 1):
                at = centre + direction * distance
                if at < 0 or at >= len(text) or text[at] < 0:
                    break
                for dim in range(vectors.shape[1]):
                    sums[slot, dim] += keep[text[at]] * vectors[text[at], dim]


@inlined
def _dot(left: int, right: int, size: int) -> float:
    even = odd = splat(0)  # two sums, so that neither waits for the other
    for at in range(0, size, 2 * VECTOR_BYTES):
        even = even + load(left + at) * load(right + at)
        odd = odd + load(left + at + VECTOR_BYTES) * load(right + at + VECTOR_BYTES)
    return total(even + odd)


@inlined
def _projected(values: Any) -> Any:
    return maximum(splat(0), values - splat(DECAY))
