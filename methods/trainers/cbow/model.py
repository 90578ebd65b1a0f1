"""What the phases of a block share."""

from typing import NamedTuple

import numpy as np

from harness.embedding import Array

from ...core import matrices
from ...core.skipgram.update import Update, empty_update


class Model(NamedTuple):
    """The matrices are in fixed point."""

    inputs: Array
    outputs: Array
    positions: Array  # float weights for each offset from -window to window. No rows if there are none
    position_gains: Array  # the same in fixed point
    dither: Array
    window: int
    negative: int


class Steps(NamedTuple):
    """How large and how coarse the updates are."""

    block_size: int  # tokens
    rows: int  # the token and its noise words, in whole fours
    new_noise: float  # noise words that a token replaces
    floor: float  # a smaller error is applied at this size or not at all
    input_gain: float  # the inputs' rate over the outputs'
    most_travel: float  # of a word in a block: its tokens times the outputs' rate
    position_step: float  # per unit of the outputs' rate


class Text(NamedTuple):
    """A batch's tokens, after subsampling."""

    tokens: Array
    spans: Array  # the first and stop positions of each token's window
    stripes: Array  # each token's


class Block(NamedTuple):
    """The tokens from `first` up to `stop`."""

    first: int
    stop: int
    hidden: Array  # for each token, its window's mean and later the step for that. The last row stays zero
    rate: float  # the outputs'


class Workspace(NamedTuple):
    """A thread's own."""

    chosen: Array  # positions in the text
    rows: Array  # addresses
    offsets: Array  # of those rows in their windows
    counts: Array  # by word. All zero between turns
    noise: Array
    update: Update
    scratch: Array  # two rows
    gradient: Array  # of one offset's weights

    @classmethod
    def of(cls, model: Model, steps: Steps) -> "Workspace":
        words, width = model.inputs.shape
        longest = steps.block_size + 2 * model.window + steps.rows + matrices.PADDING
        return cls(
            chosen=np.zeros(longest, np.int64),
            rows=np.zeros(longest, np.int64),
            offsets=np.zeros(longest, np.int64),
            counts=np.zeros(words, np.uint16),
            noise=np.zeros(int(longest * (1 + steps.new_noise)), np.uint32),
            update=empty_update(steps.rows),
            scratch=matrices.zeros(2, width, np.int16),
            gradient=np.zeros(width, np.float32),
        )
