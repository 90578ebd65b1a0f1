"""A corpus's file of ids, however its tokens were found."""

from pathlib import Path

import numpy as np

from ..embedding import Array

BREAK = -1  # the id of a line's end
RENUMBER_TOKENS = 1 << 22


def renumber_by_frequency(folder: Path, counts: Array, merged: Array | slice = slice(None)) -> Array:
    """Give the most frequent word id 0, and save the counts. Returns each word's former id.

    `merged` has, for each id in the file, the one under which it was counted.
    """
    order = np.argsort(-counts, kind="stable")
    new_id = np.append(np.argsort(order)[merged], BREAK).astype(np.int32)
    with (folder / "ids").open("rb+") as file:
        while block := file.read(4 * RENUMBER_TOKENS):
            file.seek(-len(block), 1)
            file.write(new_id[np.frombuffer(block, np.int32)].data)
    order = order[: np.count_nonzero(counts)]
    np.save(folder / "counts.npy", counts[order])
    return order
