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

MOST_NOISE = 15  # noise words that are drawn for a token. They are weighted to stand for `negative`
USES = 15  # of a noise word
FLOOR, USUAL_RATE = 0.25, 0.1  # above that rate, the floor shrinks in proportion

POSITION_STEP = 0.2  # per unit of the rate
SHARED_LENGTH = 2.0  # of the outputs' first vector


class CbowRun:
    """`state` is trained in place: the inputs, the outputs and any position weights."""

    def __init__(self, batches: Batches, negative: int, weighted: bool, threads: int) -> None:
        self.units = len(batches)
        self.model = model = _starting_model(batches, batches.dim, negative, weighted)
        self.state = [model.inputs, model.outputs]
        if weighted:
            self.state += [model.positions, model.position_gains]
        self._batches = batches
        self._steps = _steps_for(batches.shares, negative, batches.rate)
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
        rates = UNITS * self._batches.rate * (1 - progress)

        count = self._batches.stripe_count
        workers = worker_count(self._threads, count)
        turns = schedule.Schedule.of(firsts, rates, states[:count], workers, len(model.positions) > 0)
        hidden = matrices.zeros(steps.block_size + 1, model.inputs.shape[1], np.int16)

        def take_turns() -> None:
            schedule.train(turns, model, steps, text, stripes, hidden, Workspace.of(model, steps))

        share_turns(take_turns, turns.all_taken, workers)
        loss, weight = turns.losses.sum(axis=0)
        return loss, weight


def _steps_for(shares: Array, negative: int, rate: float) -> Steps:
    """`shares` are the words' shares of the tokens."""
    rows = 4 * math.ceil((1 + min(negative, MOST_NOISE)) / 4)
    return Steps(
        block_size=int(np.clip(MOST_REPEATS / (shares @ shares), SMALLEST_BLOCK, LARGEST_BLOCK)),
        rows=rows,
        new_noise=(rows - 1) / USES,
        floor=FLOOR / max(1, rate / USUAL_RATE),
        input_gain=1 / UNITS**2,
        most_travel=UNITS * MOST_TRAVEL,
        position_step=POSITION_STEP / UNITS,
    )


def _starting_model(batches: Batches, dim: int, negative: int, weighted: bool) -> Model:
    """Every score starts near -log(negative), as in skip-gram, and every position weight at 1."""
    random = np.random.default_rng([batches.seed, 0])
    direction = ONE * random.choice([-1, 1], dim) / math.sqrt(dim)
    shared = direction * math.log(negative) / SHARED_LENGTH
    bound = ONE * math.sqrt(3 / dim)  # of a random part of unit length
    inputs, outputs = (matrices.zeros(len(batches.shares), dim, np.int16) for _ in range(2))
    for start in range(0, len(inputs), matrices.BLOCK):
        block = inputs[start : start + matrices.BLOCK, :dim]
        block[:] = (2 * random.random(block.shape, np.float32) - 1) * bound + shared
    outputs[:, :dim] = -direction * SHARED_LENGTH

    offsets = 2 * batches.window + 1 if weighted else 0
    positions, gains = matrices.zeros(offsets, dim), matrices.zeros(offsets, dim, np.int16)
    positions[:], gains[:] = 1, LARGEST
    return Model(inputs, outputs, positions, gains, dither_rows(dim), batches.window, negative)


def _joined(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """The tokens and windows of all parts. The tokens have room after them, for a whole register."""
    starts = np.cumsum([0, *(len(tokens) for tokens, _ in parts)]).tolist()
    tokens = np.concatenate([*(tokens for tokens, _ in parts), np.zeros(matrices.PADDING, np.uint32)])
    spans = [spans.view(np.int32) + start for (_, spans), start in zip(parts, starts, strict=False)]
    return tokens[: starts[-1]], np.concatenate(spans)
