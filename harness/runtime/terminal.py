"""Messages and progress bars on standard error."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..io.escaping import printable

LOG_SECONDS = 20  # between lines of progress where there is no terminal to redraw

# Without markup, a word such as [bold] stays a word.
stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str, style: str | None = None) -> None:
    stderr.print(printable(message), style=style, soft_wrap=True)


@contextmanager
def progress(title: str, total: float, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes each further amount of work done."""
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, TimeRemainingColumn(), console=stderr, transient=True, redirect_stdout=False)
    task = bar.add_task(printable(title), total=total, completed=done)
    bar.speed_estimate_period = math.inf  # a step can take minutes
    bar.advance(task, 0)
    logged = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal logged
        bar.advance(task, amount)
        if not stderr.is_terminal and time.monotonic() - logged > LOG_SECONDS:
            logged, state = time.monotonic(), bar.tasks[0]
            say(f"{title}: {state.percentage:.0f}%, {timedelta(seconds=state.time_remaining or 0)} left")

    if stderr.is_terminal:
        with bar:
            yield advance
    else:
        yield advance


def rounds(title: str, count: int) -> Iterable[int]:
    """`range(count)` with a progress bar."""
    with progress(title, count) as advance:
        for index in range(count):
            yield index
            advance(1)
