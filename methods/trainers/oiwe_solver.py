"""Non-negative skip-gram on one matrix, by projected gradient steps that shrink until they zero little.

Rows are passed by address, and hold `size` bytes.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, inlined, kernel

from ..core.batches import Batch, Tile, tile_of
from ..core.groups import FIRST, SIZE, WORD, grouped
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
from ..core.wavefront import NONE_READY, Wavefront, end_turn, next_turn

DECAY = f32(1e-8)  # taken off every coordinate at each step
MOST_ZEROED = 4
SHRINKING = (0.6 ** np.arange(10)).astype(f32)
LOSS_EVERY = 64  # groups between those whose loss is measured
GROUP_PAIRS = 8  # about as many as a window has


class Model(NamedTuple):
    vectors: Array
    rates: Array  # each word's own
    negative: int
    all_tokens: float  # sets the pace at which the rates fall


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
def train(front: Wavefront, batch: Batch, model: Model, rate_scale: float) -> None:
    """Train tiles for as long as one is ready."""
    scratch = np.zeros(model.vectors.shape[1], f32)
    while True:
        turn = next_turn(front)
        if turn == NONE_READY:
            return
        tile = tile_of(batch, front.stripes[turn])
        groups, near = grouped(tile, GROUP_PAIRS)
        end_turn(front, turn, _train_groups(tile, groups, near, model, rate_scale, scratch))


@inlined
def _train_groups(
    tile: Tile, groups: Array, near: Array, model: Model, rate_scale: float, scratch: Array
) -> tuple[float, float]:
    """`scratch` is a row of zeros, in which a centre's gradient is summed."""
    vectors, rates, negative, all_tokens = model
    base, size = address(vectors), vectors.strides[0]
    gradient = address(scratch)
    next_noise = tile.contexts[draw(tile.noise_table, tile.state)]
    loss = measured = 0.0
    for group in range(len(groups)):
        word = groups[group, WORD]
        centre = base + size * word
        next_centre = base + size * groups[min(group + 1, len(groups) - 1), WORD]
        for pair in range(groups[group, FIRST], groups[group, FIRST] + groups[group, SIZE]):
            context = near[pair]
            for sample in range(1 + negative):
                is_noise = sample > 0
                target = next_noise if is_noise else context
                if is_noise:
                    next_noise = tile.contexts[draw(tile.noise_table, tile.state)]
                    if target == context:
                        continue
                other = base + size * target
                dot = _dot(centre, other, size)
                error = f32(-tile.noise_weight * sigmoid(dot) if is_noise else sigmoid(-dot))
                gain = f32(error * rates[target] * rate_scale)
                if is_noise:  # a true context only grows
                    gain = step_size(other, centre, size, gain, base + size * next_noise)
                for at in range(0, size, VECTOR_BYTES):
                    old = load(other + at)
                    store(gradient + at, load(gradient + at) + splat(error) * old)
                    store(other + at, _projected(old + splat(gain) * load(centre + at)))
                rates[target] *= max(1 - 10 / all_tokens, 0.5)
                if group % LOSS_EVERY == 0:
                    loss -= math.log(sigmoid(-dot if is_noise else dot))
                    if not is_noise:
                        measured += 1
            gain = step_size(centre, gradient, size, f32(rates[word] * rate_scale), next_centre)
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
