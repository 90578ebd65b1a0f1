"""The loop that every trainer runs: progress, the loss curve, checkpoints and divergence."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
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

Work = Callable[[int], tuple[float, float]]


def run_units(
    name: str,
    units: int,
    work: Work,
    state: Sequence[Array],
    context: Context,
    *,
    worst_loss: float = math.inf,
) -> None:
    """Call `work(unit)` for each unit in turn. It updates `state`, and returns a summed loss and its weight.

    All that is random in a unit has to follow from its number, so that a resumed run repeats an unbroken one.
    """
    run = _Run(name, units, work, state)
    if context.checkpoint and run.restore(context.checkpoint):
        context.resumed_seconds = run.seconds
        say(f"Resuming {name} from its checkpoint, at {run.units_done / units:.0%}.")

    interval = context.checkpoint_seconds
    with progress(f"Training {name}", units, run.units_done) as advance:
        while run.units_done < units:
            run.work_for(interval, advance)
            if context.checkpoint and (run.units_done < units or run.interrupted):
                start = time.perf_counter()
                run.save(context.checkpoint)
                interval = max(context.checkpoint_seconds, (time.perf_counter() - start) / SAVING_SHARE)
            if run.interrupted:
                raise KeyboardInterrupt

    context.curve = _loss_curve(run.losses)
    if not context.curve:
        raise HarnessError(
            f"{name} had nothing to learn from: no line of the corpus kept two known words. "
            "If it has such lines, subsampling dropped their words: set sample=0"
        )
    last_loss = context.curve[-1]
    if last_loss > worst_loss:
        raise diverged(name, f"its loss ended at {last_loss:.3g}, far above that of untrained vectors")


class _Run:
    def __init__(self, name: str, units: int, work: Work, state: Sequence[Array]) -> None:
        self.name = name
        self.work = work
        self.state = state
        self.losses = np.zeros((units, 2))  # each unit's summed loss and its weight
        self.units_done = 0
        self.seconds = 0.0
        self.interrupted = False
        self._error: BaseException | None = None

    def save(self, path: Path) -> None:
        header = np.array([self.units_done, self.seconds])
        checkpoint.save(path, [header, self.losses, *self.state])

    def restore(self, path: Path) -> bool:
        header = np.zeros(2)
        restored = checkpoint.restore(path, [header, self.losses, *self.state])
        self.units_done = int(header[0])
        self.seconds = float(header[1])
        return restored

    def work_for(self, seconds: float, advance: Callable[[float], None]) -> None:
        """Work until the time is up, the units run out or Ctrl-C is pressed. A begun unit is finished."""
        start = time.perf_counter()
        # Ctrl-C can make the pool lose a thread that it is starting, so that waits until it has started.
        may_begin = threading.Event()

        def worker() -> None:
            may_begin.wait()
            self._work_until(start + seconds, advance)

        with ThreadPoolExecutor(1) as pool:  # Ctrl-C stops the main thread alone
            try:
                future = pool.submit(worker)
                may_begin.set()
                result_of(future)
            except KeyboardInterrupt:
                self.interrupted = True
            finally:
                may_begin.set()
        if self._error:
            raise self._error
        self.seconds += time.perf_counter() - start

    def _work_until(self, deadline: float, advance: Callable[[float], None]) -> None:
        try:
            while self.units_done < len(self.losses) and not self.interrupted:
                self.losses[self.units_done] = self.work(self.units_done)
                if not np.isfinite(self.losses[self.units_done]).all():
                    raise diverged(self.name, "its loss is no longer finite")
                self.units_done += 1
                advance(1)
                if time.perf_counter() >= deadline:
                    return
        except BaseException as error:
            self._error = error  # raised by `work_for`, so that not even Ctrl-C saves the broken state


def _loss_curve(losses: Array) -> list[float]:
    points = [part.sum(axis=0) for part in np.array_split(losses, min(len(losses), CURVE_POINTS))]
    return [float(loss / weight) for loss, weight in points if weight]


def diverged(name: str, symptom: str) -> HarnessError:
    return HarnessError(f"{name} diverged: {symptom}. Lower learning_rate, or k if it imparts")
