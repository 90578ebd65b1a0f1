"""Skip-gram with negative sampling, arranged so that most of its arithmetic is one small matrix product.

A round takes one window from each of several streams, far apart in the text (neighbours would share a
topic, and with it their sampling errors). They share a draw of noise words, weighted so that the
expected gradient is skip-gram's. Each centre is scored against every noise word, but most of those
gradients are near zero: one below a floor is applied at the floor's size or not at all, without bias.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, kernel

from .imparting import Imparting, pushed
from .replicas import Replica, merge
from .sampling import draw, next_random
from .simd import TILE_COLUMNS, TILE_ROWS, address, dot_row, dot_tile, exchange

LOSS_EVERY = 32  # rounds between those whose loss is measured
# Taken one at a time, a word's noise updates soon silence each other; taken at once they would overshoot
# while it is new. So a pair's summed error is capped at four times the usual, unless the rate is low.
MOST_ERROR, MOST_GAIN = 2.0, 0.05
ONE = 1 << 16  # a probability of 1, in fixed point


class Shape(NamedTuple):
    negative: int  # noise words that a pair has, in expectation
    streams: int  # windows in a round
    contexts: int  # at most this many in a window; wider ones are split
    noise: int  # noise words in a round
    floor: float

    @classmethod
    def of(cls, window: int, negative: int, counts: Array) -> "Shape":
        """Fewer noise words or a higher floor are faster but noisier. These keep gensim's quality."""
        # In a tiny vocabulary, updates from one set of scores would pile up on the same few rows.
        tiny = counts.max() ** 0.75 > 0.05 * (counts**0.75).sum()
        streams, contexts = (1, 2) if tiny else (24, min(2 * window, 16))
        noise = TILE_COLUMNS * math.ceil(3.4 * math.sqrt(min(window + 1, contexts) * negative) / TILE_COLUMNS)
        return cls(negative, streams, contexts, noise, 0.35)


@kernel
def sigmoid(x: float) -> float:
    """Within 0.2% from -6 to 6. exp(-x) is a cubic raised to the 32nd power, which vectorises."""
    y = min(max(x, f32(-16)), f32(16)) * f32(-1 / 32)
    power = f32(1) + y * (f32(1) + y * (f32(1 / 2) + y * f32(1 / 6)))
    for _ in range(5):
        power *= power
    return f32(1) / (f32(1) + power)


@kernel
def train(
    words: Array,
    contexts: Array,
    replica: Replica,
    tokens: Array,
    spans: Array,
    noise_table: Array,
    shape: Shape,
    imparting: Imparting,
    rates: tuple[float, float],
    state: Array,
) -> tuple[float, float]:
    """Update both matrices on the windows in `spans`. Returns a sample's summed loss and its pairs."""
    negative, streams, most, noise, floor = shape
    starts, dims, signs, k = imparting
    size, word_base, context_base = words.strides[0], address(words), address(contexts)
    own, merged, merge_every = replica
    own_base, owned = address(own), len(own)

    def context_row(word: int) -> int:
        return (own_base if word < owned else context_base) + size * word

    length = -(-len(spans) // streams)
    tall = -(-streams // TILE_ROWS) * TILE_ROWS

    centre_rows = np.full(tall, word_base)
    noise_rows = np.full(noise, context_base)
    noise_ids = np.zeros(noise, np.int32)
    next_ids = np.zeros(noise, np.int32)
    ahead = np.full(tall * (noise + most), word_base)  # the next round's new rows
    scores = np.zeros((TILE_ROWS, noise), f32)
    errors = np.zeros(noise, f32)
    chances = np.zeros(noise, np.int32)
    near_ids = np.zeros(most, np.int32)
    rows = np.full(most + noise + TILE_COLUMNS, context_base)
    gains = np.zeros(most + noise + TILE_COLUMNS, f32)
    loss = measured = 0.0

    for j in range(noise):
        next_ids[j] = draw(noise_table, state)
    for step in range(length):
        rate = f32(rates[0] + (rates[1] - rates[0]) * step / length)
        for j in range(noise):
            noise_ids[j] = next_ids[j]
            noise_rows[j] = context_row(next_ids[j])
            next_ids[j] = draw(noise_table, state)
            ahead[j] = context_row(next_ids[j])
        for j in range(step % merge_every, noise, merge_every):
            if noise_ids[j] < owned:
                merge(contexts, own, merged, noise_ids[j])
        for i in range(streams):
            centre = spans[min(i * length + step, len(spans) - 1), 0]
            centre_rows[i] = word_base + size * tokens[centre]
            ahead[noise + 2 * i] = word_base + size * tokens[min(centre + 1, len(tokens) - 1)]
            ahead[noise + 2 * i + 1] = context_row(tokens[min(centre + most // 2, len(tokens) - 1)])

        fetched = 0
        for i in range(min(streams, -(-(len(spans) - step) // length))):
            left = address(centre_rows) + 8 * i
            if i % TILE_ROWS == 0:  # scored this late, a window sees the updates of those before it
                for j in range(0, noise, TILE_COLUMNS):
                    right = address(noise_rows) + 8 * j
                    dot_tile(left, right, size, address(scores) + 4 * j, 4 * noise, ahead[fetched])
                    fetched += 1
            score = i % TILE_ROWS

            span = i * length + step
            centre, pairs = spans[span, 0], 0
            for at in range(spans[span, 1], spans[span, 2]):
                if at != centre:
                    near_ids[pairs] = tokens[at]
                    rows[pairs] = context_row(tokens[at])
                    pairs += 1
            for j in range(0, pairs, TILE_COLUMNS):
                dot_row(left, address(rows) + 8 * j, size, address(gains) + 4 * j, 0, ahead[fetched])
                fetched += 1

            # A noise word counts once for each pair whose true context it is not.
            weight = f32(negative / noise)
            for j in range(noise):
                errors[j] = pairs
            for pair in range(pairs):
                near = near_ids[pair]
                for j in range(noise):
                    errors[j] -= f32(noise_ids[j] == near)
            if step % LOSS_EVERY == 0:
                measured += pairs
                for pair in range(pairs):
                    loss -= math.log(sigmoid(gains[pair]))
                for j in range(noise):
                    loss -= weight * errors[j] * math.log(sigmoid(-scores[score, j]))

            for pair in range(pairs):
                gains[pair] = rate * sigmoid(-gains[pair])
            mass = f32(0)
            for j in range(noise):
                errors[j] *= weight * sigmoid(scores[score, j])
                mass += errors[j]
            damping = min(f32(1), f32(pairs * max(MOST_ERROR, MOST_GAIN / rate)) / mass)
            for j in range(noise):
                error = damping * errors[j]
                chances[j] = f32(ONE) * (error / f32(floor) if error < f32(floor) else f32(1))
                errors[j] = -rate * max(error, f32(floor))
            # Systematic sampling: take a noise word wherever the summed chances pass a whole number.
            count, total = pairs, next_random(state) % ONE
            for j in range(noise):
                rows[count], gains[count] = noise_rows[j], errors[j]
                total += chances[j]
                count = pairs + (total >> 16)
            exchange(centre_rows[i], address(rows), address(gains), count, size)

            # A token is a context as often as it has one, so both of its vectors are pushed here.
            word = tokens[centre]
            for entry in range(starts[word], starts[word + 1]):
                dim, sign = dims[entry], signs[entry]
                words[word, dim] = pushed(words[word, dim], sign, rate * k, pairs)
                if word < owned:
                    own[word, dim] = pushed(own[word, dim], sign, rate * k, pairs)
                else:
                    contexts[word, dim] = pushed(contexts[word, dim], sign, rate * k, pairs)
    return loss, measured
