"""A thread's own copy of the most frequent rows of a shared matrix.

When threads write the same rows, most of their time goes into moving those rows between cores. Each
thread therefore updates its own copy, and now and then adds what it has learnt to the shared row.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from harness.embedding import Array
from harness.runtime.jit import kernel

from . import matrices

MOST_ROWS, MOST_BYTES = 24_000, 200 << 20
MOST_UNMERGED = 16  # rounds of updates to a row that all threads together may hold back


class Replica(NamedTuple):
    rows: Array
    merged: Array  # the rows as they were when last merged
    every: int  # merge a row at one in this many of its uses

    @classmethod
    def of(cls, shared: Array, threads: int) -> "Replica":
        every = MOST_UNMERGED // threads
        count = 0
        if threads > 1 and every >= 4:  # merging more often costs more than it saves
            count = min(len(shared), MOST_ROWS, MOST_BYTES // (2 * threads * shared.strides[0]))
        rows = matrices.zeros(count, shared.shape[1])
        rows[:] = shared[:count]
        return cls(rows, merged=rows.copy(), every=max(every, 1))


@contextmanager
def replicated(shared: Array, threads: int, replicas: list[Replica]) -> Iterator[None]:
    """Fill `replicas` with one for each thread, and at the end merge all that they still hold back."""
    replicas[:] = [Replica.of(shared, threads) for _ in range(threads)]
    yield
    while replicas:
        rows, merged, _ = replicas.pop()
        shared[: len(rows)] += np.subtract(rows, merged, out=rows)


@kernel
def merge(shared: Array, rows: Array, merged: Array, row: int) -> None:
    for at in range(shared.shape[1]):
        value = shared[row, at] + (rows[row, at] - merged[row, at])
        shared[row, at] = rows[row, at] = merged[row, at] = value
