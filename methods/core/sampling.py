"""The random choices that trainers make: tokens to keep, window widths and noise words."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import kernel

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def keep_probabilities(counts: Array, sample: float) -> Array:
    """The chance that subsampling keeps a token of each word. `sample` 0 keeps all."""
    ratio = sample * counts.sum() / counts if sample else np.ones(len(counts))
    return np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)


def noise_chances(counts: Array, exponent: float) -> Array:
    weights = counts.astype(np.float64) ** exponent
    return weights / weights.sum()


@kernel
def next_random(state: Array) -> int:
    """32 random bits from SplitMix64, whose state is the first of the two uint64 in `state`."""
    state[0] += GOLDEN
    value = state[0]
    value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return np.int64(value >> np.uint64(32))  # type: ignore[return-value]


@kernel
def below(stop: int, state: Array) -> int:
    """A random whole number from 0 up to `stop`."""
    return next_random(state) * stop >> 32


@kernel
def alias_table(chances: Array) -> Array:
    """Walker's table: slot i gives word i below a 32-bit threshold (column 0), else column 1's word."""
    size = len(chances)
    table = np.empty((size, 2), np.uint32)
    share = np.empty(size)
    stack = np.empty(size, np.int64)  # light slots from the front, heavy ones from the back
    light, heavy = 0, size
    for word in range(size):
        share[word] = chances[word] * size
        table[word, 0], table[word, 1] = 0, word
        if share[word] < 1:
            stack[light] = word
            light += 1
        else:
            heavy -= 1
            stack[heavy] = word
    while light > 0 and heavy < size:
        small, large = stack[light - 1], stack[heavy]
        table[small, 0], table[small, 1] = share[small] * 2.0**32, large
        share[large] -= 1 - share[small]
        if share[large] < 1:
            stack[light - 1] = large
            heavy += 1
        else:
            light -= 1
    return table


@kernel
def draw(table: Array, state: Array) -> int:
    """The next noise word. Steps of the golden ratio give each word its share more evenly than chance."""
    state[1] += GOLDEN
    place = (state[1] >> np.uint64(24)) * np.uint64(len(table))
    slot = np.int64(place >> np.uint64(40))
    within = np.int64(place >> np.uint64(8)) & 0xFFFFFFFF
    return slot if within < table[slot, 0] else np.int64(table[slot, 1])  # type: ignore[return-value]


@kernel
def windows(ids: Array, keep: Array, window: int, state: Array) -> tuple[Array, Array]:
    """Subsample `ids` and draw each survivor's window, which ends where its line does.

    Returns the survivors, and for each the (first, stop) positions of its window among them.
    """
    tokens = np.empty(len(ids), np.uint32)
    spans = np.empty((len(ids), 2), np.uint32)
    kept = line_start = 0
    for at in range(len(ids) + 1):
        word = ids[at] if at < len(ids) else -1
        if word >= 0:
            if word < len(keep):
                tokens[kept] = word
                kept += next_random(state) < keep[word] * 2.0**32  # a branch would often be mispredicted
            continue
        for centre in range(line_start, kept):
            width = 1 + below(window, state)
            spans[centre, 0] = max(line_start, centre - width)
            spans[centre, 1] = min(kept, centre + width + 1)
        line_start = kept
    return tokens[:kept], spans[:kept]
