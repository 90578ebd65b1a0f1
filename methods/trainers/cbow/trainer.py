"""A run of CBOW, a batch at a time."""

import math

import numpy as np

from harness.embedding import Array
from harness.runtime.threads import in_threads

from ...core import matrices
from ...core.batches import Batches
from ...core.skipgram.fixed_point import LARGEST, ONE, dither_rows
from ...core.wavefront import share_turns, worker_count
from . import schedule
from .model import Model, Steps, Text, Workspace

# The outputs learn this many times faster than the rate says, and the inputs as many times slower. That only
# changes the units of the two matrices, which suit the range of fixed point better this way.
UNITS = 2.0

LARGEST_BLOCK, SMALLEST_BLOCK = 2048, 64  # tokens
MOST_REPEATS = 1.0  # of the average token in a block, where the smallest allows it
MOST_TRAVEL = 0.5  # a word's tokens in a block, times the rate. With more, its step is shortened

MOST_NOISE = 7
USES = 14  # of a noise word
FLOOR = 0.25

FIRST_WEIGHT = 0.5  # of every position
WEIGHT_SPREAD = 0.0
POSITION_STEP = 0.2  # per unit of the rate
SHARED = 1.0
RANDOM = 1.0


class CbowRun:
    """`state` is trained in place: the inputs, the outputs and any position weights."""

    def __init__(
        self, batches: Batches, dim: int, negative: int, rate: float, weighted: bool, threads: int
    ) -> None:
        self.units = len(batches)
        self.model = starting_model(len(batches.shares), dim, batches.window, negative, weighted, batches.seed)
        self.state = [rows for rows in self.model[:4] if len(rows)]
        self._batches = batches
        self._steps = steps_for(batches.shares, negative, weighted)
        self._rate = rate
        self._threads = threads

    def work(self, unit: int) -> tuple[float, float]:
        model, steps = self.model, self._steps
        stripes, windows_of, states = self._batches.draw(unit)
        tokens, spans = _joined(in_threads(windows_of, range(self._batches.parts), self._threads))
        text = Text(tokens, spans, stripes.stripe_of[tokens])

        # A batch holds its pieces in the order of the corpus, which may be sorted.
        random = np.random.default_rng([self._batches.seed, 4, unit])
        firsts = random.permutation(np.arange(0, len(tokens), steps.block_size))
        progress = np.linspace(unit, unit + 1, len(firsts), endpoint=False) / self.units
        rates = UNITS * self._rate * (1 - progress)

        count = self._batches.stripe_count
        workers = worker_count(self._threads, count)
        turns = schedule.Schedule.of(firsts, rates, states[:count], workers, len(model.positions) > 0)
        hidden = matrices.zeros(steps.block_size + 1, model.inputs.shape[1], np.int16)

        def take_turns() -> None:
            schedule.train(turns, model, steps, text, stripes, hidden, Workspace.of(model, steps))

        share_turns(take_turns, turns.all_taken, workers)
        loss, weight = turns.losses.sum(axis=0)
        return loss, weight


def steps_for(shares: Array, negative: int, weighted: bool) -> Steps:
    """`shares` are the words' shares of the tokens."""
    block_size = int(np.clip(MOST_REPEATS / (shares @ shares), SMALLEST_BLOCK, LARGEST_BLOCK))
    rows = 4 * math.ceil((1 + min(negative, MOST_NOISE)) / 4)
    return Steps(
        block_size=block_size,
        rows=rows,
        new_noise=(rows - 1) / USES,
        floor=FLOOR,
        input_gain=min(1.0, 1 / (UNITS * (FIRST_WEIGHT if weighted else 1)) ** 2),
        most_travel=UNITS * MOST_TRAVEL,
        position_step=POSITION_STEP / UNITS,
    )


def starting_model(words: int, dim: int, window: int, negative: int, weighted: bool, seed: int) -> Model:
    random = np.random.default_rng([seed, 0])
    direction = ONE * random.choice([-1, 1], dim) / math.sqrt(dim)
    inputs, outputs = (matrices.zeros(words, dim, np.int16) for _ in range(2))
    shared = direction * math.log(negative) / SHARED / (FIRST_WEIGHT if weighted else 1)
    for start in range(0, words, matrices.BLOCK):
        block = inputs[start : start + matrices.BLOCK, :dim]
        block[:] = np.clip((2 * random.random(block.shape, np.float32) - 1) * (RANDOM * ONE * math.sqrt(3 / dim)) + shared, -LARGEST, LARGEST)
    outputs[:, :dim] = -direction * SHARED
    positions = matrices.zeros(2 * window + 1 if weighted else 0, dim)
    positions[:, :dim] = FIRST_WEIGHT + WEIGHT_SPREAD * random.uniform(-1, 1, (len(positions), dim))
    gains = matrices.zeros(len(positions), dim, np.int16)
    gains[:] = LARGEST * positions
    return Model(inputs, outputs, positions, gains, dither_rows(dim), window, negative)


def _joined(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """The tokens and windows of all parts. Kernels read a register at a time, so the tokens have room after."""
    starts = np.cumsum([0, *(len(tokens) for tokens, _ in parts)]).tolist()
    tokens = np.concatenate([*(tokens for tokens, _ in parts), np.zeros(matrices.PADDING, np.uint32)])
    spans = [spans.view(np.int32) + start for (_, spans), start in zip(parts, starts, strict=False)]
    return tokens[: starts[-1]], np.concatenate(spans)
