"""Where cells run: one after another in this process, or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

from ..errors import HarnessError, InputError
from ..runtime.terminal import progress

CONNECT_SECONDS = 15


class Executor(Protocol):
    slots: int  # how many jobs can run at once

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        """Yield (index, result) as jobs end. A job that fails yields its exception and stops no other."""


class Local:
    slots = 1

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        for index, job in enumerate(jobs):
            try:
                result = work(*job)
            except Exception as error:
                result = error
            yield index, result


class Cluster:
    def __init__(self, client: Any) -> None:
        self.client = client
        self.slots = max(1, len(client.nthreads()))

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        from distributed import as_completed

        futures = {self.client.submit(work, *job, pure=False): index for index, job in enumerate(jobs)}
        with progress("Waiting for the workers", len(jobs)) as advance:
            for future in as_completed(futures, loop=self.client.loop):
                try:
                    result = future.result()
                except Exception as error:
                    result = error
                advance(1)
                yield futures.pop(future), result


@contextmanager
def executor_for(scheduler: str | None) -> Iterator[Executor]:
    if not scheduler:
        yield Local()
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: install this package with its "cluster" extra') from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HarnessError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        yield Cluster(client)
