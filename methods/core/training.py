"""The loop that every trainer runs: threads, progress, the loss curve, checkpoints and divergence."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

import numpy as np

from harness.embedding import Array
from harness.errors import HarnessError
from harness.method import Context
from harness.runtime.terminal import progress, say
from harness.runtime.threads import result_of

from . import checkpoint

CURVE_POINTS = 30
SAVING_SHARE = 0.05  # of the time at most goes into checkpoints

Work = Callable[[int, int], tuple[float, float]]


def run_units(
    name: str,
    units: int,
    work: Work,
    state: Sequence[Array],
    context: Context,
    *,
    threads: int | None = None,
    worst_loss: float = math.inf,
    between_checkpoints: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> None:
    """Call `work(unit, thread)` for every unit. It updates `state` and returns a summed loss and its weight.

    The work runs inside `between_checkpoints()`, whose exit gathers into `state` what is held elsewhere.
    """
    run = _Run(name, units, work, state)
    if context.checkpoint and run.restore(context.checkpoint):
        context.resumed_seconds = run.seconds
        say(f"Resuming {name} from its checkpoint, at {run.units_done / units:.0%}.")

    interval = context.checkpoint_seconds
    with progress(f"Training {name}", units, run.units_done) as advance:
        while run.units_done < units:
            with between_checkpoints():
                run.work_for(interval, threads or context.threads, advance)
            if context.checkpoint and (run.units_done < units or run.interrupted):
                start = time.perf_counter()
                run.save(context.checkpoint)
                interval = max(context.checkpoint_seconds, (time.perf_counter() - start) / SAVING_SHARE)
            if run.interrupted:
                raise KeyboardInterrupt

    context.curve = _loss_curve(run.losses)
    if not context.curve:
        raise HarnessError(f"{name} had nothing to learn from: no line of the corpus kept two known words")
    last_loss = context.curve[-1]
    if last_loss > worst_loss:
        raise _diverged(name, f"its loss ended at {last_loss:.3g}, far above that of untrained vectors")


class _Run:
    """Hands units out to threads in order. While no thread is working, all before `units_done` are done."""

    def __init__(self, name: str, units: int, work: Work, state: Sequence[Array]) -> None:
        self.name = name
        self.work = work
        self.state = state
        self.losses = np.zeros((units, 2))  # each unit's summed loss and its weight
        self.units_done = 0
        self.seconds = 0.0
        self.interrupted = False
        self._error: BaseException | None = None
        self._stop = threading.Event()
        self._lock = threading.Lock()

    def save(self, path: Path) -> None:
        header = np.array([self.units_done, self.seconds])
        checkpoint.save(path, [header, self.losses, *self.state])

    def restore(self, path: Path) -> bool:
        header = np.zeros(2)
        restored = checkpoint.restore(path, [header, self.losses, *self.state])
        self.units_done = int(header[0])
        self.seconds = float(header[1])
        return restored

    def work_for(self, seconds: float, threads: int, advance: Callable[[float], None]) -> None:
        """Work until the time is up, the units run out or Ctrl-C is pressed. A begun unit is finished."""
        start = time.perf_counter()
        # Ctrl-C can make the pool lose a thread that it is starting, so none works until all have started.
        may_begin = threading.Event()

        def worker(thread: int) -> None:
            may_begin.wait()
            self._work_until(start + seconds, thread, advance)

        with ThreadPoolExecutor(threads) as pool:
            try:
                workers = [pool.submit(worker, thread) for thread in range(threads)]
                may_begin.set()
                for future in workers:
                    result_of(future)
            except KeyboardInterrupt:
                self.interrupted = True
                self._stop.set()
            finally:
                may_begin.set()
        if self._error:
            raise self._error
        self.seconds += time.perf_counter() - start

    def _work_until(self, deadline: float, thread: int, advance: Callable[[float], None]) -> None:
        try:
            while (unit := self._next_unit()) is not None:
                self.losses[unit] = self.work(unit, thread)
                if not np.isfinite(self.losses[unit]).all():
                    raise _diverged(self.name, "its loss is no longer finite")
                advance(1)
                if time.perf_counter() >= deadline:
                    return
        except BaseException as error:
            self._error = error  # raised by `work_for`, so that not even Ctrl-C saves the broken state
            self._stop.set()

    def _next_unit(self) -> int | None:
        with self._lock:
            if self._stop.is_set() or self.units_done == len(self.losses):
                return None
            self.units_done += 1
            return self.units_done - 1


def _loss_curve(losses: Array) -> list[float]:
    points = [part.sum(axis=0) for part in np.array_split(losses, min(len(losses), CURVE_POINTS))]
    return [float(loss / weight) for loss, weight in points if weight]


def _diverged(name: str, symptom: str) -> HarnessError:
    return HarnessError(f"{name} diverged: {symptom}. Lower learning_rate, or k if it imparts")
