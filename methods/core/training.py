"""The loop that every trainer runs: threads, progress, the loss curve, checkpoints and divergence."""

import math
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass

import numpy as np

from harness.corpus import Corpus
from harness.embedding import Array
from harness.errors import HarnessError
from harness.io import cache
from harness.method import Context
from harness.runtime.terminal import progress, say

CURVE_POINTS = 30
SAVING_SHARE = 0.05  # of the time at most goes into checkpoints


@dataclass(frozen=True)
class Schedule:
    """Each epoch visits `parts` parts of the data, in an order of its own. A visit is a unit of work.

    All that is random in a unit follows from its number, so a resumed run repeats an unbroken one.
    """

    parts: int
    epochs: int
    seed: int

    def __len__(self) -> int:
        return self.parts * self.epochs

    def part(self, unit: int) -> int:
        order = np.random.default_rng([self.seed, 1, unit // self.parts]).permutation(self.parts)
        return int(order[unit % self.parts])

    def random_state(self, unit: int) -> Array:
        return np.random.SeedSequence([self.seed, 2, unit]).generate_state(2, np.uint64)


@dataclass(frozen=True)
class TextSchedule(Schedule):
    corpus: Corpus
    size: int

    @classmethod
    def of(cls, corpus: Corpus, epochs: int, seed: int) -> "TextSchedule":
        size = int(np.clip(len(corpus) // 32, 1 << 14, 1 << 18))
        return cls(math.ceil(len(corpus) / size), epochs, seed, corpus, size)

    def ids(self, unit: int) -> Array:
        start = self.part(unit) * self.size
        return self.corpus.ids(start, start + self.size)


def run_units(
    name: str,
    units: int,
    work: Callable[[int, int], tuple[float, float]],
    state: Sequence[Array],
    context: Context,
    *,
    threads: int | None = None,
    worst_loss: float = math.inf,
    stretch: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> None:
    """Call `work(unit, thread)` for every unit. It updates `state` and returns a summed loss and its weight.

    `stretch` brackets the work between two checkpoints, for what has to be gathered into `state`.
    """
    losses = np.zeros((units, 2))
    clock = np.zeros(2)  # units done, and seconds spent on them
    arrays = [clock, losses, *state]
    if _restore(arrays, context):
        context.resumed_seconds = clock[1]
        say(f"Resuming {name} from its checkpoint, at {clock[0] / units:.0%}.")
    stop, handing_out, pause = threading.Event(), threading.Lock(), context.checkpoint_seconds

    def labour(thread: int, until: float) -> None:
        try:
            while not stop.is_set():
                with handing_out:
                    if (unit := int(clock[0])) == units:
                        return
                    clock[0] += 1
                losses[unit] = work(unit, thread)
                if not np.isfinite(losses[unit]).all():
                    raise _diverged(name, "its loss is no longer finite")
                advance(1)
                if time.monotonic() > until:
                    return
        except BaseException:
            stop.set()
            raise

    threads = threads or context.threads
    with progress(f"Training {name}", units, int(clock[0])) as advance, ThreadPoolExecutor(threads) as pool:
        while clock[0] < units:
            start, interrupted = time.monotonic(), False
            with stretch():
                workers = [pool.submit(labour, thread, start + pause) for thread in range(threads)]
                try:
                    wait(workers)
                except KeyboardInterrupt:
                    interrupted = True
                    stop.set()
                for worker in workers:
                    worker.result()
            clock[1] += (ended := time.monotonic()) - start
            if clock[0] < units or interrupted:
                _save(arrays, context)
                pause = max(context.checkpoint_seconds, (time.monotonic() - ended) / SAVING_SHARE)
            if interrupted:
                raise KeyboardInterrupt

    points = [part.sum(axis=0) for part in np.array_split(losses, min(units, CURVE_POINTS))]
    context.curve = [float(loss / weight) for loss, weight in points if weight]
    if not context.curve:
        raise HarnessError(f"{name} had nothing to learn from: no line of the corpus kept two known words")
    if context.curve[-1] > worst_loss:
        raise _diverged(
            name, f"its loss ended at {context.curve[-1]:.3g}, far above that of untrained vectors"
        )


def _diverged(name: str, sign: str) -> HarnessError:
    return HarnessError(f"{name} diverged: {sign}. Lower learning_rate, or k if it imparts")


def _save(arrays: Sequence[Array], context: Context) -> None:
    if context.checkpoint:
        try:
            with cache.atomic(context.checkpoint) as draft, draft.open("wb") as file:
                file.writelines(array.data for array in arrays)
        except OSError as error:
            advice = "Make room, then run the same command to resume"
            raise HarnessError(
                f"{context.checkpoint}: cannot save the checkpoint: {error.strerror}. {advice}"
            ) from None


def _restore(arrays: Sequence[Array], context: Context) -> bool:
    path = context.checkpoint
    if not (path and path.exists() and path.stat().st_size == sum(array.nbytes for array in arrays)):
        return False
    with path.open("rb") as file:
        for array in arrays:
            file.readinto(array.data)
    return True
