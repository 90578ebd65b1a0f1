"""The phases on the side of the inputs: from windows to hidden rows, and from their steps back again.

Each is split into `parts` for the threads, in a way that does not change its result.
"""

import math

import numpy as np

from harness.runtime.jit import f32, inlined, unsigned

from ...core.simd import VECTOR_BYTES, address, load, prefetch, splat, store
from ...core.skipgram.fixed_point import DITHER_LEVELS, GAIN_ONE, LARGEST, added, repeated, scaled
from ...core.skipgram.update import addresses, four_from
from .model import Block, Model, Steps, Text, Workspace

LOOKAHEAD = 3  # tokens
POSITIONS_EVERY = 8  # tokens between those that the position weights learn from


@inlined
def average_windows(model: Model, text: Text, block: Block, space: Workspace, part: int, parts: int) -> None:
    """Make each hidden row the weighted mean of its token's neighbours."""
    inputs, size = address(model.inputs), model.inputs.strides[0]
    length = block.stop - block.first
    for index in range(length * part // parts, length * (part + 1) // parts):
        centre = block.first + index
        first, stop = text.spans[unsigned(centre), 0], text.spans[unsigned(centre), 1]
        count = stop - first - 1
        for slot in range(count):
            near = first + slot + (first + slot >= centre)
            space.rows[unsigned(slot)] = inputs + size * text.tokens[unsigned(near)]
            space.offsets[unsigned(slot)] = near - centre
        row = address(block.hidden) + size * index
        clear(row, size)
        later = text.tokens[unsigned(min(centre + model.window + LOOKAHEAD, len(text.tokens) - 1))]
        _add_rows(model, block, space, count, LARGEST // max(count, 1), row, centre, inputs + size * later)


@inlined
def update_inputs(
    model: Model, steps: Steps, text: Text, block: Block, space: Workspace, part: int, parts: int
) -> None:
    """Add to each word's row the steps of the windows that it is in. As in word2vec, each gets all of it."""
    inputs, size = address(model.inputs), model.inputs.strides[0]
    found = 0
    for near in range(max(block.first - model.window, 0), min(block.stop + model.window, len(text.tokens))):
        space.chosen[unsigned(found)] = near
        found += np.uint32(text.stripes[unsigned(near)]) % np.uint32(parts) == part
    for index in range(found):
        space.counts[text.tokens[unsigned(space.chosen[index])]] += 1

    for index in range(found):
        near, count = space.chosen[index], 0
        for centre in range(max(near - model.window, block.first), min(near + model.window + 1, block.stop)):
            space.rows[unsigned(count)] = address(block.hidden) + size * (centre - block.first)
            space.offsets[unsigned(count)] = near - centre
            count += _is_neighbour(text, centre, near)
        word = text.tokens[unsigned(near)]
        later = text.tokens[unsigned(space.chosen[unsigned(min(index + LOOKAHEAD, found - 1))])]
        # One at a time, a word's steps would soon silence each other; at once they would overshoot.
        shortening = min(1.0, steps.most_travel / (block.rate * space.counts[word]))
        gain = max(int(LARGEST * steps.input_gain * shortening), 1)
        _add_rows(model, block, space, count, gain, inputs + size * word, near, inputs + size * later)

    for index in range(found):
        space.counts[text.tokens[unsigned(space.chosen[index])]] = 0


@inlined
def update_positions(
    model: Model, steps: Steps, text: Text, block: Block, space: Workspace, part: int, parts: int
) -> None:
    """Each offset's weights take a step of a set length, so that the far ones learn as fast as the near."""
    gradient, width = space.gradient, len(space.gradient)
    for row in range(part, len(model.positions), parts):
        clear(address(gradient), gradient.nbytes)
        for centre in range(block.first, block.stop, POSITIONS_EVERY):
            near = centre + row - model.window
            if _is_neighbour(text, centre, near):
                word, index = text.tokens[near], unsigned(centre - block.first)
                for dim in range(width):
                    gradient[dim] += f32(block.hidden[index, dim]) * f32(model.inputs[word, dim])
        squares = f32(1)  # the least that is not zero
        for dim in range(width):
            squares += gradient[dim] * gradient[dim]
        scale = f32(steps.position_step * block.rate * math.sqrt(width / squares))
        for dim in range(width):
            weight = min(max(model.positions[row, dim] + scale * gradient[dim], f32(-1)), f32(1))
            model.positions[row, dim] = weight
            model.position_gains[row, dim] = f32(LARGEST) * weight


@inlined
def clear(row: int, size: int) -> None:
    for at in range(0, size, VECTOR_BYTES):
        store(row + at, splat(0))


@inlined
def _is_neighbour(text: Text, centre: int, near: int) -> bool:
    first, stop = text.spans[unsigned(centre), 0], text.spans[unsigned(centre), 1]
    return (first <= near) & (near < stop) & (near != centre)


@inlined
def _add_rows(
    model: Model, block: Block, space: Workspace, count: int, gain: int, target: int, key: int, ahead: int
) -> None:
    """Add to `target` the gain times the first `count` of the workspace's rows, each weighted by its offset.

    `key` chooses the dither that rounds the products. Meanwhile, the row at `ahead` is fetched.
    """
    size = model.inputs.strides[0]
    for slot in range(count, count + 3):  # to fill up the last four
        space.rows[unsigned(slot)] = address(block.hidden) + size * (len(block.hidden) - 1)
    gains, width = repeated(gain), repeated(GAIN_ONE // (2 * gain) + 1)
    weights = address(model.position_gains) + size * model.window
    is_weighted = len(model.positions) > 0
    for first in range(0, count, 4):
        a, b, c, d = four_from(space.rows, first)
        p, q, r, s = addresses(weights, size, four_from(space.offsets, first))
        dither = address(model.dither) + size * ((key + 5 * first) % DITHER_LEVELS)
        for at in range(0, size, VECTOR_BYTES):
            prefetch(ahead + at)
            if is_weighted:
                left = added(scaled(load(p + at), load(a + at)), scaled(load(q + at), load(b + at)))
                right = added(scaled(load(r + at), load(c + at)), scaled(load(s + at), load(d + at)))
            else:
                left, right = added(load(a + at), load(b + at)), added(load(c + at), load(d + at))
            total = added(added(left, right), scaled(load(dither + at), width))
            store(target + at, added(load(target + at), scaled(gains, total)))
