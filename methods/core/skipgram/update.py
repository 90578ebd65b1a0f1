"""One update of a word, with a group of its true contexts and some noise words.

The pairs of a group share their noise words, which are weighted so that the expected gradient is
skip-gram's. Most errors are near zero: one below a floor is applied at the floor's size or not at all,
without bias. Rows are passed by address, and hold `size` bytes.
"""

import math
from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, inlined, kernel, unsigned

from ..sigmoid import sigmoid, sigmoids
from ..simd import (
    CACHE_LINE,
    LANES,
    VECTOR_BYTES,
    address,
    less_matches,
    load,
    maximum,
    minimum,
    prefetch,
    splat,
    store,
    total,
    truncated,
)
from .fixed_point import GAIN_ONE, ONE, Four, dot_products, exchange

MOST_GAIN = GAIN_ONE // 2
MOST_NET_GAIN = 0.3
HASH_SLOTS = 4096
CHANCE_BITS = 16
CERTAIN = 1 << CHANCE_BITS


class Update(NamedTuple):
    """Each array has an entry for each true context, and then for each noise word."""

    ids: Array
    signs: Array  # -1 for a true context, 1 for a noise word
    weights: Array  # the samples that it stands for, until `find_gains` makes that their summed error
    scores: Array
    gains: Array
    chances: Array  # that the gain is applied
    taken: Array  # the positions of those whose gain is


@kernel
def empty_update(rows: int) -> Update:
    floats, integers = np.zeros((3, rows + LANES), f32), np.zeros((4, rows + LANES), np.uint32)
    return Update(integers[0], floats[0], floats[1], floats[2], integers[1], integers[2], integers[3])


@inlined
def list_rows(update: Update, near: Array, pairs: int, noise: Array, rows: int, negative: float) -> None:
    """From the starts of `near` and `noise`. A noise word counts for each pair whose context it is not."""
    ids, signs, weights = address(update.ids), address(update.signs), address(update.weights)
    for at in range(0, 4 * pairs, VECTOR_BYTES):
        store(ids + at, load(address(near) + at))
        store(signs + at, splat(-1))
        store(weights + at, splat(1))
    weight = splat(negative / f32(rows - pairs))
    for at in range(4 * pairs, 4 * rows, VECTOR_BYTES):
        noise_ids, counts = load(address(noise) + at - 4 * pairs), splat(pairs)
        for pair in range(pairs):
            counts = less_matches(counts, noise_ids, near[pair])
        store(ids + at, noise_ids)
        store(signs + at, splat(1))
        store(weights + at, weight * counts)
    store(weights + 4 * rows, splat(0))  # the rest of the last register


@inlined
def merge_repeats(update: Update, pairs: int, firsts: Array) -> None:
    """Give a repeated context's whole weight to its first entry. `firsts` is a hash table of those.

    Boilerplate fills a group with one context. Each copy would hand the word what the earlier copies had
    just taken from it, and so its row would grow exponentially.
    """
    ids, weights = update.ids, update.weights
    for pair in range(pairs):
        slot = ids[pair] % unsigned(HASH_SLOTS)
        first = firsts[slot]
        if first < pair and ids[first] == ids[pair]:
            weights[first] += 1
            weights[pair] = 0
        else:
            firsts[slot] = pair


@inlined
def score(update: Update, rows: int, word: int, contexts: int, size: int, ahead: Array, listed: int) -> None:
    """The first `listed` rows of `ahead` are fetched meanwhile, which spreads traffic over the arithmetic."""
    for four in range(rows // 4):
        others = addresses(contexts, size, four_from(update.ids, 4 * four))
        out = address(update.scores) + 16 * four
        dot_products(word, others, size, out, ahead[four] if four < listed else word)
    for rest in range(rows // 4, listed):
        for line in range(0, size, CACHE_LINE):
            prefetch(ahead[unsigned(rest)] + line)


@inlined
def summed_loss(update: Update, rows: int) -> float:
    loss = 0.0
    for at in range(rows):
        loss -= update.weights[at] * math.log(sigmoid(-update.signs[at] * update.scores[at] / f32(ONE**2)))
    return loss


@inlined
def find_gains(update: Update, rows: int, rate: float, least_gain: int) -> None:
    """Turn each score into a gain, and the chance of applying it that keeps its expectation."""
    signs, errors, scores = address(update.signs), address(update.weights), address(update.scores)
    net_errors = splat(0)
    for at in range(0, 4 * rows, VECTOR_BYTES):
        sign = load(signs + at)
        error = load(errors + at) * sigmoids(sign * load(scores + at) * splat(1 / ONE**2))
        store(errors + at, error)
        net_errors = net_errors + sign * error

    # One at a time, updates that pull one way soon silence each other; at once they would overshoot.
    # Then the whole step is shortened, which keeps its direction.
    step = splat(f32(GAIN_ONE) * min(rate, f32(MOST_NET_GAIN) / abs(total(net_errors))))
    floor, per_floor = splat(least_gain), splat(f32(CERTAIN) / f32(least_gain))
    for at in range(0, 4 * rows, VECTOR_BYTES):
        gain = step * load(errors + at)
        applied = minimum(splat(MOST_GAIN), maximum(floor, gain + splat(0.5)))
        store(address(update.chances) + at, truncated(minimum(splat(CERTAIN), gain * per_floor)))
        store(address(update.gains) + at, truncated(splat(0) - load(signs + at) * applied))


@inlined
def take(update: Update, rows: int, random: int) -> int:
    """List the rows that chance takes, and return their number. One without gain fills up the last four.

    This is systematic sampling: a row is taken wherever the summed chances pass a whole number.
    """
    taken = 0
    summed_chances = random % CERTAIN
    for at in range(rows):
        update.taken[unsigned(taken)] = at
        summed_chances += update.chances[at]
        taken = summed_chances >> CHANCE_BITS
    update.ids[rows], update.gains[rows] = update.ids[0], 0
    for at in range(3):
        update.taken[unsigned(taken + at)] = rows
    return taken


@inlined
def apply_gains(update: Update, taken: int, word: int, contexts: int, size: int, scratch: int) -> None:
    ids, gains = update.ids, update.gains
    for first in range(0, taken, 4):
        a, b, c, d = four_from(update.taken, first)
        others = addresses(contexts, size, (ids[a], ids[b], ids[c], ids[d]))
        exchange(word, others, (gains[a], gains[b], gains[c], gains[d]), size, scratch)


@inlined
def four_from(values: Array, first: int) -> Four:
    at = unsigned(first)
    return values[at], values[at + unsigned(1)], values[at + unsigned(2)], values[at + unsigned(3)]


@inlined
def addresses(matrix: int, size: int, ids: Four) -> Four:
    return matrix + size * ids[0], matrix + size * ids[1], matrix + size * ids[2], matrix + size * ids[3]
