"""The phase on the side of the outputs: each hidden row predicts its token, against noise words."""

from harness.embedding import Array
from harness.runtime.jit import f32, inlined, unsigned

from ...core.sampling import draw, next_random
from ...core.simd import address
from ...core.skipgram.fixed_point import DITHER_LEVELS, GAIN_ONE, LEAST_GAIN, copy_dithered
from ...core.skipgram.update import (
    CHANCE_BITS,
    apply_gains,
    find_gains,
    list_rows,
    score,
    summed_loss,
    take,
)
from ...core.stripes import Stripes
from .inputs import clear
from .model import Block, Model, Steps, Text, Workspace

LOSS_EVERY = 64  # tokens between those whose loss is measured
LOOKAHEAD = 2  # tokens


@inlined
def predict(
    model: Model,
    steps: Steps,
    text: Text,
    block: Block,
    space: Workspace,
    stripes: Stripes,
    stripe: int,
    state: Array,
) -> tuple[float, float]:
    """Train the outputs on the block's tokens of one stripe, and replace each hidden row by its step.

    Each token has a stretch of noise words that overlaps the last one's. Returns a sample's summed loss
    and its tokens.
    """
    outputs, hidden, size = address(model.outputs), address(block.hidden), model.outputs.strides[0]
    update, ahead, scratch, rows = space.update, space.rows, address(space.scratch), steps.rows
    found = _choose(text, block, stripe, space.chosen)
    negative = f32(model.negative * stripes.noise_weights[stripe])
    least_gain = max(int(GAIN_ONE * block.rate * steps.floor), LEAST_GAIN)

    loss = measured = 0.0
    drawn = 0
    for index in range(found):
        centre, later = space.chosen[index], space.chosen[unsigned(min(index + LOOKAHEAD, found - 1))]
        ahead[0] = hidden + size * (later - block.first)
        ahead[1] = outputs + size * text.tokens[unsigned(later)]
        listed = 2
        while drawn < int((index + 1) * steps.new_noise) + rows:
            word = stripes.words[stripe, unsigned(draw(stripes.noise_tables[stripe], state))]
            space.noise[unsigned(drawn)] = word
            ahead[unsigned(listed)] = outputs + size * word
            drawn += 1
            listed += 1

        row = hidden + size * (centre - block.first)
        list_rows(
            update, text.tokens[centre:], 1, space.noise[int(index * steps.new_noise) :], rows, negative
        )
        score(update, rows, row, outputs, size, ahead, listed)
        if index % LOSS_EVERY == 0:
            loss += summed_loss(update, rows)
            measured += 1

        random = next_random(state)
        find_gains(update, rows, f32(block.rate), least_gain)
        taken = take(update, rows, random)
        dither = address(model.dither) + size * ((random >> CHANCE_BITS) % DITHER_LEVELS)
        copy_dithered(row, dither, least_gain, size, scratch)
        clear(row, size)
        apply_gains(update, taken, row, outputs, size, scratch)
    return loss, measured


@inlined
def _choose(text: Text, block: Block, stripe: int, chosen: Array) -> int:
    """List the stripe's tokens that have a neighbour, and return their number."""
    found = 0
    for centre in range(block.first, block.stop):
        at = unsigned(centre)
        if text.stripes[at] == stripe and text.spans[at, 1] - text.spans[at, 0] > 1:
            chosen[unsigned(found)] = centre
            found += 1
    return found
