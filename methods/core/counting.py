"""The kernels that count co-occurrences."""

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import kernel


@kernel
def word_positions(text: Array, size: int) -> tuple[Array, Array]:
    """Word i occurs at positions[starts[i] : starts[i + 1]]."""
    starts = np.zeros(size + 2, np.int64)
    for word in text:
        if word >= 0:
            starts[word + 2] += 1
    for word in range(size + 1):
        starts[word + 1] += starts[word]
    positions = np.empty(len(text), np.int32)
    for at in range(len(text)):
        if text[at] >= 0:
            positions[starts[text[at] + 1]] = at
            starts[text[at] + 1] += 1
    return starts[:-1], positions


@kernel
def add_pairs(
    totals: Array,
    text: Array,
    carried: int,
    starts: Array,
    positions: Array,
    weights: Array,
    stripe: int,
    stripes: int,
    cells: Array,
) -> int:
    """Write `totals` plus the stripe's pairs in `text` to `cells`. Returns how many.

    The pairs among the first `carried` ids were counted with the previous chunk.
    """
    sums = np.zeros(len(starts), np.float64)
    touched = np.empty(len(starts), np.int32)
    read = written = 0
    for word in range(stripe, len(starts) - 1, stripes):
        found = 0
        while read < len(totals) and totals[read].row == word:
            touched[found] = totals[read].column
            sums[totals[read].column] = totals[read].count
            found += 1
            read += 1
        for index in range(starts[word], starts[word + 1]):
            centre = positions[index]
            for direction in (-1, 1):
                for distance in range(len(weights)):
                    at = centre + direction * (distance + 1)
                    if at < 0 or at >= len(text) or text[at] < 0:
                        break
                    if at >= carried or centre >= carried:
                        touched[found] = other = text[at]
                        found += sums[other] == 0  # a branch here would often be mispredicted
                        sums[other] += weights[distance]
        for index in range(found):
            cell = cells[written + index]
            cell.row = word
            cell.column = touched[index]
            cell.count = sums[touched[index]]
            sums[touched[index]] = 0
        written += found
    return written


@kernel
def sort_into_tiles(cells: Array, starts: Array, tiles: Array) -> None:
    """Copy `cells` to `tiles` by their column's stripe, and fill `starts` with where each tile begins."""
    stripes = np.uint32(len(starts) - 1)
    for cell in cells:
        starts[np.uint32(cell.column) % stripes + 1] += 1
    for at in range(stripes):
        starts[at + 1] += starts[at]
    filled = np.zeros(stripes, np.int64)
    for cell in cells:
        stripe = np.uint32(cell.column) % stripes
        tiles[starts[stripe] + filled[stripe]] = cell
        filled[stripe] += 1
