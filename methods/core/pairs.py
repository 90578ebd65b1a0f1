"""Turning text into pairs of a word and a context, sorted into tiles."""

from collections.abc import Callable

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import kernel, unsigned
from harness.runtime.threads import in_threads

from .stripes import Stripes

MOST_PLACES = 1 << 16  # in a stripe, so that a pair takes four bytes


def tiled_pairs(
    windows_of: Callable[[int], tuple[Array, Array]], parts: int, stripes: Stripes, threads: int
) -> tuple[Array, Array]:
    """The pairs of all parts, as places in their stripes, and where each tile starts among them.

    With n stripes, tile i * n + j has the words of stripe i and the contexts of stripe j.
    """
    count = len(stripes.words)

    def count_part(part: int) -> tuple[Array, Array, Array]:
        tokens, spans = windows_of(part)
        return tokens, spans, _tile_sizes(tokens, spans, stripes.stripe_of, count)

    counted = in_threads(count_part, range(parts), threads)
    sizes = np.array([sizes for _, _, sizes in counted]).T  # a tile holds its pairs part after part
    firsts = (sizes.cumsum().reshape(sizes.shape) - sizes).T
    pairs = np.empty((sizes.sum(), 2), np.uint16)

    def place_part(part: int) -> None:
        tokens, spans, _ = counted[part]
        _place_pairs(tokens, spans, stripes.stripe_of, count, firsts[part].astype(np.uint64), pairs)

    in_threads(place_part, range(parts), threads)
    return pairs, np.append(firsts[0], len(pairs))


@kernel
def _tile_sizes(tokens: Array, spans: Array, stripe_of: Array, count: int) -> Array:
    stripes = stripe_of[tokens]
    sizes = np.zeros((count, count), np.int64)
    for centre in range(len(tokens)):
        row = stripes[centre]
        for at in range(spans[centre, 0], spans[centre, 1]):
            sizes[row, stripes[unsigned(at)]] += 1
        sizes[row, row] -= 1  # the centre is not its own context
    return sizes.reshape(-1)


@kernel
def _place_pairs(
    tokens: Array, spans: Array, stripe_of: Array, count: int, cursors: Array, pairs: Array
) -> None:
    stripes = stripe_of[tokens]
    places = tokens // np.uint32(count)
    for centre in range(len(tokens)):
        row, place = unsigned(stripes[centre] * count), places[centre]
        for near in range(spans[centre, 0], spans[centre, 1] - 1):
            at = unsigned(near + (near >= centre))
            cursor = cursors[row + stripes[at]]
            cursors[row + stripes[at]] = cursor + unsigned(1)
            pairs[cursor, 0], pairs[cursor, 1] = place, places[at]
