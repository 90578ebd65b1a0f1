"""Messages and progress bars, on standard error or in a notebook's cell."""

import html
import math
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, Task, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..io.escaping import printable

LOG_SECONDS = 20  # between lines of progress where there is no terminal to redraw
NOTEBOOK_SECONDS = 0.25  # between drawings in a notebook

# Without markup, a word such as [bold] stays a word.
stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True)

_is_quiet = ContextVar("is_quiet", default=False)


@contextmanager
def silenced(is_quiet: bool) -> Iterator[None]:
    before = _is_quiet.set(is_quiet)
    try:
        yield
    finally:
        _is_quiet.reset(before)


def say(message: str, style: str | None = None) -> None:
    if not _is_quiet.get():
        stderr.print(printable(message), style=style, soft_wrap=True)


@contextmanager
def progress(title: str, total: float | None, done: int = 0) -> Iterator[Callable[[float], None]]:
    """Yield a function that takes each further amount of work done. Without a total, it shows their sum."""
    if _is_quiet.get():
        yield lambda amount: None
        return
    share = TaskProgressColumn(text_format_no_percentage="{task.completed:,}")
    columns = TextColumn("{task.description}", markup=False), BarColumn(), share, TimeRemainingColumn()
    bar = Progress(*columns, console=stderr, transient=True, redirect_stdout=False)
    task = bar.add_task(printable(title), total=total, completed=done)
    bar.speed_estimate_period = math.inf  # a step can take minutes
    bar.advance(task, 0)
    if stderr.is_terminal and not stderr.is_jupyter:
        with bar:
            yield lambda amount: bar.advance(task, amount)
        return

    display = _NotebookBar() if stderr.is_jupyter else _LoggedLines()
    shown = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal shown
        bar.advance(task, amount)
        if time.monotonic() - shown > display.seconds:
            shown = time.monotonic()
            display.show(bar.tasks[0])

    try:
        yield advance
    finally:
        display.close()


def _in_words(state: Task) -> str:
    if state.total is None:
        return f"{state.description}: {state.completed:,}"
    left = timedelta(seconds=state.time_remaining or 0)
    return f"{state.description}: {state.percentage:.0f}%, {left} left"


class _LoggedLines:
    def __init__(self) -> None:
        self.seconds: float = LOG_SECONDS

    def show(self, state: Task) -> None:
        say(_in_words(state))

    def close(self) -> None:
        pass


class _NotebookBar:
    """One output that is drawn again in place. rich's own bar would need ipywidgets."""

    def __init__(self) -> None:
        self.seconds = NOTEBOOK_SECONDS
        self._output: Any = None  # made on first use, so that short work leaves nothing in the cell

    def show(self, state: Task) -> None:
        from IPython.display import display

        text = _in_words(state)
        value = "" if state.total is None else f' value="{state.percentage:.1f}"'
        forms = {
            "text/plain": text,
            "text/html": f'<progress max="100"{value}></progress> {html.escape(text)}',
        }
        if self._output:
            self._output.update(forms, raw=True)
        else:
            self._output = display(forms, raw=True, display_id=True)

    def close(self) -> None:
        if self._output:
            self._output.update({"text/plain": "", "text/html": ""}, raw=True)


def rounds(title: str, count: int) -> Iterable[int]:
    """`range(count)` with a progress bar."""
    with progress(title, count) as advance:
        for index in range(count):
            yield index
            advance(1)
