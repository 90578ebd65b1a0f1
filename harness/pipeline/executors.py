"""Where jobs run: one after another in this process, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from .failure import attempt


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many jobs can run at once."""

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        """Yield (index, result) as jobs end. A job that fails yields a `Failure` and stops no other."""


class Local:
    slots = 1

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        for index, job in enumerate(jobs):
            yield index, attempt(work, job)


@contextmanager
def executor_for(scheduler: str | None) -> Iterator[Executor]:
    if scheduler:
        from .cluster import connect

        with connect(scheduler) as cluster:
            yield cluster
    else:
        yield Local()
