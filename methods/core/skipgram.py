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
from harness.runtime.jit import ceil_div, f32, inlined, kernel

from .imparting import Imparting, pushed
from .replicas import Replica, merge
from .sampling import draw, next_random
from .sigmoid import sigmoid
from .simd import address
from .tiles import TILE_COLUMNS, TILE_ROWS, add_rows, dot_row, dot_tile, four_from, three_from

LOSS_EVERY = 32  # rounds between those whose loss is measured
# Taken one at a time, a word's noise updates soon silence each other; taken at once they would overshoot
# while it is new. So a pair's summed error is capped at four times the usual, unless the rate is low.
MOST_ERROR, MOST_GAIN = 2.0, 0.05
ONE_BITS = 16
ONE = 1 << ONE_BITS  # a probability of 1, in fixed point


class RoundShape(NamedTuple):
    negative: int  # noise words that a pair has, in expectation
    streams: int  # windows in a round
    contexts: int  # at most this many in a window; wider ones are split
    noise: int  # noise words in a round
    floor: float  # a smaller error is applied at this size or not at all

    @classmethod
    def of(cls, window: int, negative: int, counts: Array) -> "RoundShape":
        """Fewer noise words or a higher floor are faster but noisier. These keep gensim's quality."""
        # In a tiny vocabulary, updates from one set of scores would pile up on the same few rows.
        tiny = counts.max() ** 0.75 > 0.05 * (counts**0.75).sum()
        streams = 1 if tiny else 24
        contexts = 2 if tiny else min(2 * window, 16)
        noise = TILE_COLUMNS * math.ceil(3.4 * math.sqrt(min(window + 1, contexts) * negative) / TILE_COLUMNS)
        return cls(negative, streams, contexts, noise, floor=0.35)


@kernel
def train(
    words: Array,
    contexts: Array,
    replica: Replica,
    tokens: Array,
    spans: Array,
    noise_table: Array,
    shape: RoundShape,
    imparting: Imparting,
    rates: tuple[float, float],
    state: Array,
) -> tuple[float, float]:
    """Update both matrices on the windows in `spans`. Returns a sample's summed loss and its pairs."""
    negative, streams, most_contexts, noise, floor = shape
    starts, dims, signs, k = imparting
    own, merged, merge_every = replica
    size = words.strides[0]
    word_base, context_base, own_base = address(words), address(contexts), address(own)
    owned = len(own)

    def word_row(word: int) -> int:
        return word_base + size * word

    def context_row(word: int) -> int:
        return (own_base if word < owned else context_base) + size * word

    rounds = ceil_div(len(spans), streams)
    padded_streams = ceil_div(streams, TILE_ROWS) * TILE_ROWS
    last_token = len(tokens) - 1
    noise_weight = f32(negative / noise)

    centre_rows = np.full(padded_streams, word_base)
    noise_rows = np.full(noise, context_base)
    noise_ids = np.zeros(noise, np.int32)
    next_noise_ids = np.zeros(noise, np.int32)
    ahead = np.full(padded_streams * (noise + most_contexts), word_base)  # the next round's new rows
    scores = np.zeros((TILE_ROWS, noise), f32)
    errors = np.zeros(noise, f32)
    chances = np.zeros(noise, np.int32)
    context_ids = np.zeros(most_contexts, np.int32)
    # What one centre is updated with: its true contexts, then the noise words that were taken.
    rows = np.full(most_contexts + noise + TILE_COLUMNS, context_base)
    gains = np.zeros(most_contexts + noise + TILE_COLUMNS, f32)
    loss = measured = 0.0

    for j in range(noise):
        next_noise_ids[j] = draw(noise_table, state)
    for step in range(rounds):
        rate = f32(rates[0] + (rates[1] - rates[0]) * step / rounds)

        # This round's rows, and those to fetch for the next.
        for j in range(noise):
            noise_ids[j] = next_noise_ids[j]
            noise_rows[j] = context_row(next_noise_ids[j])
            next_noise_ids[j] = draw(noise_table, state)
            ahead[j] = context_row(next_noise_ids[j])
        for j in range(step % merge_every, noise, merge_every):
            if noise_ids[j] < owned:
                merge(contexts, own, merged, noise_ids[j])
        for i in range(streams):
            centre = spans[min(i * rounds + step, len(spans) - 1), 0]
            centre_rows[i] = word_row(tokens[centre])
            ahead[noise + 2 * i] = word_row(tokens[min(centre + 1, last_token)])
            ahead[noise + 2 * i + 1] = context_row(tokens[min(centre + most_contexts // 2, last_token)])

        fetched = 0
        unfinished_streams = min(streams, ceil_div(len(spans) - step, rounds))
        for i in range(unfinished_streams):
            tile_row = i % TILE_ROWS
            if tile_row == 0:  # scored this late, a window sees the updates of those before it
                for j in range(0, noise, TILE_COLUMNS):
                    left, right = three_from(centre_rows, i), four_from(noise_rows, j)
                    dot_tile(left, right, size, address(scores) + 4 * j, 4 * noise, ahead[fetched])
                    fetched += 1

            span = i * rounds + step
            centre, pairs = spans[span, 0], 0
            for at in range(spans[span, 1], spans[span, 2]):
                if at != centre:
                    context_ids[pairs] = tokens[at]
                    rows[pairs] = context_row(tokens[at])
                    pairs += 1
            for j in range(0, pairs, TILE_COLUMNS):  # `gains` holds the pairs' scores at first
                dot_row(centre_rows[i], four_from(rows, j), size, address(gains) + 4 * j, ahead[fetched])
                fetched += 1

            _count_noise_pairs(errors, noise_ids, context_ids, pairs)
            if step % LOSS_EVERY == 0:
                measured += pairs
                for pair in range(pairs):
                    loss -= math.log(sigmoid(gains[pair]))
                for j in range(noise):
                    loss -= noise_weight * errors[j] * math.log(sigmoid(-scores[tile_row, j]))

            for pair in range(pairs):
                gains[pair] = rate * sigmoid(-gains[pair])
            summed_error = f32(0)
            for j in range(noise):
                errors[j] *= noise_weight * sigmoid(scores[tile_row, j])
                summed_error += errors[j]
            damping = min(f32(1), f32(pairs * max(MOST_ERROR, MOST_GAIN / rate)) / summed_error)
            _raise_to_floor(errors, chances, damping, floor, rate)
            count = _take_noise(rows, gains, pairs, noise_rows, errors, chances, next_random(state))
            add_rows(centre_rows[i], rows, gains, count, size, mutual=True)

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


@inlined
def _count_noise_pairs(counts: Array, noise_ids: Array, context_ids: Array, pairs: int) -> None:
    """A noise word counts once for each pair whose true context it is not."""
    for j in range(len(counts)):
        counts[j] = pairs
    for pair in range(pairs):
        context = context_ids[pair]
        for j in range(len(counts)):
            counts[j] -= f32(noise_ids[j] == context)


@inlined
def _raise_to_floor(errors: Array, chances: Array, damping: float, floor: float, rate: float) -> None:
    """Turn each error into a gain, and the chance of applying it that keeps its expectation."""
    for j in range(len(errors)):
        error = damping * errors[j]
        chances[j] = f32(ONE) * (error / f32(floor) if error < f32(floor) else f32(1))
        errors[j] = -rate * max(error, f32(floor))


@inlined
def _take_noise(
    rows: Array, gains: Array, pairs: int, noise_rows: Array, noise_gains: Array, chances: Array, random: int
) -> int:
    """Append noise words to the `pairs` true contexts in `rows` and `gains`. Returns their new length.

    This is systematic sampling: a word is taken wherever the summed chances pass a whole number.
    """
    count = pairs
    summed_chances = random % ONE
    for j in range(len(noise_rows)):
        rows[count] = noise_rows[j]
        gains[count] = noise_gains[j]
        summed_chances += chances[j]
        count = pairs + (summed_chances >> ONE_BITS)
    return count
