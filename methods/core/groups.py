"""A tile's pairs, in groups that share their word."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import kernel, unsigned

from .batches import Tile
from .sampling import below
from .simd import LANES

WORD, FIRST, SIZE = range(3)  # a group's columns: its word, and its stretch of the contexts


@kernel
def grouped(tile: Tile, most: int) -> tuple[Array, Array]:
    """Groups of at most `most` pairs, shuffled, and the contexts, sorted by their word."""
    pairs, state = tile.pairs, tile.state
    cursors = np.zeros(len(tile.words), np.uint32)
    for pair in range(len(pairs)):
        cursors[pairs[pair, 0]] += 1

    groups = np.empty((len(pairs) // most + min(len(pairs), len(cursors)), 3), np.uint32)
    count = first = 0
    for place in range(len(cursors)):
        stop = first + cursors[place]
        cursors[place] = first
        while first < stop:
            size = min(most, stop - first)
            slot = unsigned(below(count + 1, state))  # the group that was there moves to the end
            for column in range(3):
                groups[unsigned(count), column] = groups[slot, column]
            groups[slot, WORD], groups[slot, FIRST], groups[slot, SIZE] = tile.words[place], first, size
            count += 1
            first += size

    contexts = np.zeros(len(pairs) + LANES, np.uint32)  # it is read a register at a time
    for pair in range(len(pairs)):
        place = pairs[pair, 0]
        contexts[cursors[place]] = tile.contexts[pairs[pair, 1]]
        cursors[place] += 1
    return groups[:count], contexts
