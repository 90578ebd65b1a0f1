"""Training a tile: its groups in turn, each with a stretch of noise words that overlaps the last one's."""

from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import f32, inlined, kernel, unsigned

from ..batches import Batch, Tile, tile_of
from ..groups import FIRST, SIZE, WORD, grouped
from ..imparting import Imparting, pushed
from ..sampling import below, draw, next_random
from ..simd import LANES, VECTOR_BYTES, address
from ..wavefront import NONE_READY, Wavefront, end_turn, next_turn
from .fixed_point import DITHER_LEVELS, GAIN_ONE, LARGEST, LEAST_GAIN, ONE, copy_dithered
from .steps import Steps
from .update import (
    HASH_SLOTS,
    Update,
    apply_gains,
    empty_update,
    find_gains,
    list_rows,
    merge_repeats,
    score,
    summed_loss,
    take,
)

LOSS_EVERY = 64  # groups between those whose loss is measured
PUSH_EVERY = 8  # pairs between those whose context is pushed, as many times over
LOOKAHEAD = 2  # groups
CACHED_PLACES = 150  # a stripe's most frequent contexts are not worth fetching ahead


class Model(NamedTuple):
    words: Array
    contexts: Array
    dither: Array
    negative: int
    imparting: Imparting


class Workspace(NamedTuple):
    update: Update
    ahead: Array  # the rows to fetch into the cache
    scratch: Array  # two rows, and room to align them
    firsts: Array  # for `merge_repeats`


@kernel
def train(front: Wavefront, batch: Batch, model: Model, steps: Steps, rates: Array) -> None:
    """Train tiles for as long as one is ready. Over diagonal d, the rate goes from `rates[d]` to the next."""
    widest = steps.rows[-1]
    scratch = np.zeros(2 * model.words.strides[0] + VECTOR_BYTES, np.uint8)
    workspace = Workspace(
        empty_update(widest), np.zeros(2 * widest, np.int64), scratch, np.zeros(HASH_SLOTS, np.uint8)
    )
    while True:
        turn = next_turn(front)
        if turn == NONE_READY:
            return
        tile, diagonal = tile_of(batch, front.stripes[turn]), turn // (len(rates) - 1)
        groups, near = grouped(tile, len(steps.rows) - 1)
        noise = _draw_noise(tile, int(len(near) * steps.new_noise) + widest + LANES)
        own_rates = rates[diagonal], rates[diagonal + 1]
        end_turn(front, turn, _train_groups(tile, groups, near, noise, model, steps, own_rates, workspace))


@inlined
def _train_groups(
    tile: Tile,
    groups: Array,
    near: Array,
    noise: Array,
    model: Model,
    steps: Steps,
    rates: tuple[float, float],
    workspace: Workspace,
) -> tuple[float, float]:
    """Returns a sample's summed loss and its pairs."""
    words, contexts, size = address(model.words), address(model.contexts), model.words.strides[0]
    update, ahead, memory, firsts = workspace
    scratch = address(memory) + -address(memory) % VECTOR_BYTES
    widest = steps.rows[-1]
    negative = f32(model.negative * tile.noise_weight)
    first_uncached = tile.contexts[min(CACHED_PLACES, len(tile.contexts) - 1)]

    loss = measured = 0.0
    pairs_done = noise_fetched = 0
    for group in range(len(groups)):
        later = groups[unsigned(min(group + LOOKAHEAD, len(groups) - 1))]
        first_noise = int(pairs_done * steps.new_noise)
        later_near = near[later[FIRST] : later[FIRST] + later[SIZE]]
        new_noise = noise[noise_fetched : first_noise + widest]
        noise_fetched = first_noise + widest
        ahead[0] = words + size * later[WORD]
        listed = _list_ahead(ahead, 1, later_near, first_uncached, contexts, size)
        listed = _list_ahead(ahead, listed, new_noise, first_uncached, contexts, size)

        word, own_near, pairs = groups[group, WORD], near[groups[group, FIRST] :], int(groups[group, SIZE])
        word_row, rows = words + size * word, steps.rows[pairs]
        list_rows(update, own_near, pairs, noise[first_noise:], rows, negative)
        merge_repeats(update, pairs, firsts)
        score(update, rows, word_row, contexts, size, ahead, listed)
        if group % LOSS_EVERY == 0:
            loss += summed_loss(update, rows)
            measured += pairs

        rate = f32(rates[0] + (rates[1] - rates[0]) * group / len(groups))
        least_gain = max(int(GAIN_ONE * rate * steps.floors[pairs]), LEAST_GAIN)
        find_gains(update, rows, rate, least_gain)
        taken = take(update, rows, next_random(tile.state))
        dither = address(model.dither) + size * (group % DITHER_LEVELS)
        copy_dithered(word_row, dither, least_gain, size, scratch)
        apply_gains(update, taken, word_row, contexts, size, scratch)

        if model.imparting.k:
            _impart(model.words, word, model.imparting, rate, pairs, tile.state)
            for pair in range(below(PUSH_EVERY, tile.state), pairs, PUSH_EVERY):
                _impart(model.contexts, own_near[pair], model.imparting, rate, PUSH_EVERY, tile.state)
        pairs_done += pairs
    return loss, measured


@kernel
def _draw_noise(tile: Tile, count: int) -> Array:
    noise = np.empty(count, np.uint32)
    for index in range(count):
        noise[index] = tile.contexts[unsigned(draw(tile.noise_table, tile.state))]
    return noise


@inlined
def _list_ahead(ahead: Array, listed: int, ids: Array, first_uncached: int, matrix: int, size: int) -> int:
    """Add to the `listed` rows that are to be fetched into the cache, and return their new number."""
    for index in range(len(ids)):
        ahead[unsigned(listed)] = matrix + size * ids[index]
        listed += ids[index] >= first_uncached
    return listed


@inlined
def _impart(rows: Array, word: int, imparting: Imparting, rate: float, times: int, state: Array) -> None:
    """Push the word's row towards its poles, once for each of `times` pairs. It is rounded at random."""
    starts, dims, signs, k = imparting
    for entry in range(starts[word], starts[word + 1]):
        dim = unsigned(dims[unsigned(entry)])
        value = ONE * pushed(rows[word, dim] / ONE, signs[unsigned(entry)], rate * k, times)
        rows[word, dim] = min(max(np.floor(value + next_random(state) / 2**32), -LARGEST), LARGEST)
