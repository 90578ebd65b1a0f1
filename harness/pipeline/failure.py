"""What is left of a job that failed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from ..errors import HarnessError, describe


@dataclass(frozen=True)
class Failure:
    reason: str
    seconds: float = 0  # of work before it failed
    exit_status: int = 1

    @classmethod
    def of(cls, error: Exception, seconds: float = 0) -> Self:
        return cls(describe(error), seconds, error.exit_status if isinstance(error, HarnessError) else 1)


def attempt(work: Callable[..., Any], job: tuple[Any, ...]) -> Any:
    """The work's result, or a `Failure`."""
    start = time.perf_counter()
    try:
        return work(*job)
    except Exception as error:
        return Failure.of(error, time.perf_counter() - start)
