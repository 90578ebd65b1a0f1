"""Training tiles on threads, with the result that one thread would get.

Tiles have a fixed order. One may start as soon as the earlier tiles that share a stripe with it are
done, so every row is updated in that order, whichever thread does it and whenever.
"""

import time
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import inlined
from harness.runtime.threads import in_threads, usable_cores

from .simd import address, atomic_load, atomic_swap

NONE_READY = -1
TRIES = 100  # to find a ready tile, before a thread rests
REST_SECONDS = 1e-4


class Wavefront(NamedTuple):
    stripes: Array  # of each turn's words and contexts
    waits_for: Array  # the two turns that last had those stripes
    taken: Array  # 1 for each turn that a thread has begun
    done: Array  # and for each that is over. Its last entry stands for "no turn"
    losses: Array  # each turn's summed loss and its weight

    @classmethod
    def of(cls, count: int, one_matrix: bool) -> "Wavefront":
        """Over `count` stripes. In `one_matrix`, a stripe has the same rows as words and as contexts."""
        stripes, waits_for = _turns(count, one_matrix)
        done = np.zeros(len(stripes) + 1, np.int64)
        done[-1] = 1
        return cls(stripes, waits_for, np.zeros(len(stripes), np.int64), done, np.zeros((len(stripes), 2)))

    def run(self, take_turns: Callable[[], None], threads: int) -> tuple[float, float]:
        """`take_turns` trains tiles for as long as `next_turn` finds one. Returns the summed losses."""
        share_turns(take_turns, self.taken, worker_count(threads, self.stripes.max() + 1))
        loss, weight = self.losses.sum(axis=0)
        return loss, weight


def worker_count(threads: int, stripes: int) -> int:
    return min(threads, usable_cores(), stripes)


def share_turns(take_turns: Callable[[], None], taken: Array, workers: int) -> None:
    """Each worker calls `take_turns`, with rests in between, until all turns are taken."""

    def work(_: int) -> None:
        try:
            take_turns()
            while not taken.all():
                time.sleep(REST_SECONDS)
                take_turns()
        except BaseException:
            taken[:] = 1  # or the others would wait for ever
            raise

    in_threads(work, range(workers), workers)


@cache
def _turns(count: int, one_matrix: bool) -> tuple[Array, Array]:
    """The anti-diagonals in order. In each, a stripe of words meets one of contexts that no other does."""
    stripes = [(row, (diagonal - row) % count) for diagonal in range(count) for row in range(count)]
    last_as_word = [len(stripes)] * count
    last_as_context = last_as_word if one_matrix else list(last_as_word)
    waits_for = []
    for turn, (row, column) in enumerate(stripes):
        waits_for.append((last_as_word[row], last_as_context[column]))
        last_as_word[row] = last_as_context[column] = turn
    return np.array(stripes), np.array(waits_for)


@inlined
def next_turn(front: Wavefront) -> int:
    """Take the earliest turn that is ready."""
    taken, done, turns = address(front.taken), address(front.done), len(front.taken)
    first = 0
    for _ in range(TRIES):
        while first < turns and atomic_load(taken + 8 * first):
            first += 1
        for turn in range(first, turns):
            word_turn, context_turn = front.waits_for[turn]
            is_ready = atomic_load(done + 8 * word_turn) and atomic_load(done + 8 * context_turn)
            if is_ready and not atomic_load(taken + 8 * turn) and not atomic_swap(taken + 8 * turn, 1):
                return turn
    return NONE_READY


@inlined
def end_turn(front: Wavefront, turn: int, loss: tuple[float, float]) -> None:
    front.losses[turn] = loss
    atomic_swap(address(front.done) + 8 * turn, 1)
