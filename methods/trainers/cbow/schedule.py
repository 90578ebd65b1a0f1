"""Training a batch on threads, with the result that one thread would get.

The blocks follow one another, and each has four phases: windows are averaged, outputs are trained, then
position weights, then inputs. A phase is made of turns that write no row in common, and may start once
all turns before it are done.
"""

from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import inlined, kernel

from ...core.simd import CACHE_LINE, address, atomic_add, atomic_load, atomic_replace
from ...core.stripes import Stripes
from ...core.wavefront import NONE_READY
from .inputs import average_windows, update_inputs, update_positions
from .model import Block, Model, Steps, Text, Workspace
from .outputs import predict

TRIES = 20_000  # to take a turn, before a thread rests. Most waits are far shorter than a rest


class Schedule(NamedTuple):
    firsts: Array  # each block's first token
    rates: Array  # each block's, for the outputs
    phases: Array  # the turn of a block at which each starts, and then the number of its turns
    taken: Array  # one number: the turns that threads have begun
    done: Array  # and those that are over
    all_taken: Array
    states: Array  # each stripe's random state
    losses: Array  # each stripe's summed loss and its weight

    @classmethod
    def of(cls, firsts: Array, rates: Array, states: Array, parts: int, weighted: bool) -> "Schedule":
        """`states` has one for each stripe. The phases on the side of the inputs have `parts` turns."""
        spaced = np.zeros((len(states), CACHE_LINE // 4), np.uint64)  # or threads would fight over lines
        spaced[:, :2] = states
        return cls(
            firsts=firsts,
            rates=rates,
            phases=np.cumsum([0, parts, len(states), parts if weighted else 0, parts]),
            taken=np.zeros(1, np.int64),
            done=np.zeros(1, np.int64),
            all_taken=np.zeros(1, bool),
            states=spaced,
            losses=np.zeros((len(states), 2)),
        )


@kernel
def train(
    schedule: Schedule,
    model: Model,
    steps: Steps,
    text: Text,
    stripes: Stripes,
    hidden: Array,
    space: Workspace,
) -> None:
    """Take turns for as long as one is ready."""
    phases = schedule.phases
    while True:
        turn = _next_turn(schedule)
        if turn == NONE_READY:
            return
        number, phase, part = _place_of(turn, phases)
        first, parts = schedule.firsts[number], phases[phase + 1] - phases[phase]
        block = Block(first, min(first + steps.block_size, len(text.tokens)), hidden, schedule.rates[number])
        if phase == 0:
            average_windows(model, text, block, space, part, parts)
        elif phase == 1:
            loss, weight = predict(model, steps, text, block, space, stripes, part, schedule.states[part])
            schedule.losses[part, 0] += loss
            schedule.losses[part, 1] += weight
        elif phase == 2:
            update_positions(model, steps, text, block, space, part, parts)
        else:
            update_inputs(model, steps, text, block, space, part, parts)
        atomic_add(address(schedule.done), 1)


@inlined
def _next_turn(schedule: Schedule) -> int:
    taken, done = address(schedule.taken), address(schedule.done)
    for _ in range(TRIES):
        turn = atomic_load(taken)
        number, _, part = _place_of(turn, schedule.phases)
        if number == len(schedule.firsts):
            schedule.all_taken[0] = True
            break
        if atomic_load(done) >= turn - part and atomic_replace(taken, turn, turn + 1):
            return turn
    return NONE_READY


@inlined
def _place_of(turn: int, phases: Array) -> tuple[int, int, int]:
    """The turn's block, its phase, and its number in that."""
    number, within = divmod(turn, phases[-1])
    phase = 0
    while within >= phases[phase + 1]:
        phase += 1
    return number, phase, within - phases[phase]
