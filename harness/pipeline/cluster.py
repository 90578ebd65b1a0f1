"""Running jobs on Dask workers, which first show that they would compute what the driver would."""

import io
import os
import pickle
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from .. import own_methods
from ..errors import HarnessError, InputError
from ..io import cache
from ..method import Method
from ..results import identity
from ..runtime.terminal import progress, say
from .failure import Failure, attempt

CONNECT_SECONDS = 15
POLL_SECONDS = 2
REMINDER_SECONDS = 60
PACKAGE = "embedding-harness"


@contextmanager
def connect(scheduler: str) -> Iterator["Cluster"]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: install this package with its "cluster" extra') from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise HarnessError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    cache.home().mkdir(parents=True, exist_ok=True)
    with client, tempfile.TemporaryDirectory(prefix=".driver-", dir=cache.home()) as token:
        yield Cluster(client, scheduler, Path(token))


class Cluster:
    def __init__(self, client: Any, address: str, token: Path) -> None:
        self._client = client
        self._address = address
        self._token = token  # a worker that sees this folder shares the cache
        self._reminded = -float(REMINDER_SECONDS)

    @property
    def slots(self) -> int:
        return max(1, len(self._client.nthreads()))

    def each(self, work: Callable[..., Any], jobs: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, Any]]:
        from distributed import wait

        call = _checked_call(version(PACKAGE), str(self._token), _environment())
        setting = cache.root(), identity.installed_code()
        futures = {}
        for index, job in enumerate(jobs):
            payload = _pickled((_on_worker, (*setting, work, job)))
            futures[self._client.submit(call, payload, pure=False)] = index
        with progress("Waiting for the workers", len(jobs)) as advance:
            while futures:
                self._remind_of_missing_workers()
                with suppress(TimeoutError), self._client.as_current():
                    wait(list(futures), timeout=POLL_SECONDS, return_when="FIRST_COMPLETED")
                for future in [each for each in futures if each.done()]:
                    advance(1)
                    yield futures.pop(future), _result_of(future)

    def _remind_of_missing_workers(self) -> None:
        """Waiting is right where a batch system has yet to start them."""
        if time.monotonic() - self._reminded > REMINDER_SECONDS and not self._client.nthreads():
            self._reminded = time.monotonic()
            say(
                f"The scheduler has no workers. Waiting; start one with: dask worker {self._address}",
                "yellow",
            )


def _pickled(value: Any) -> bytes:
    """Workers cannot import the user's own methods by name."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, item: Any) -> Any:
            if isinstance(item, type) and issubclass(item, Method) and item.own_code:
                return own_methods.reduced(item)
            return super().reducer_override(item)

    buffer = io.BytesIO()
    Pickler(buffer).dump(value)
    return buffer.getvalue()


def _result_of(future: Any) -> Any:
    try:
        refusal, result = future.result()
    except Exception as error:
        return Failure.of(error)
    return Failure(refusal) if refusal else result


def _environment() -> dict[str, str]:
    """Our variables, with paths that hold in any working folder."""
    variables = {name: value for name, value in os.environ.items() if name.startswith("HARNESS_")}
    if mirror := variables.get("HARNESS_DATA"):
        variables["HARNESS_DATA"] = str(Path(mirror).expanduser().absolute())
    return variables | {"HARNESS_CACHE": str(cache.home())}


def _checked_call(expected: str, token: str, variables: dict[str, str]) -> Callable[[bytes], tuple[str, Any]]:
    """A nested function travels by value, so it runs even where this package is missing or another."""

    def call(payload: bytes) -> tuple[str, Any]:
        import importlib.metadata
        import socket

        worker = f"the worker on {socket.gethostname()}"
        try:
            found = importlib.metadata.version(PACKAGE)
        except importlib.metadata.PackageNotFoundError:
            return f"{worker} lacks {PACKAGE}. Install version {expected} there", None
        if found != expected:
            return f"{worker} has version {found} of {PACKAGE}, and this command has {expected}", None
        if not os.path.isdir(token):
            folder = os.path.dirname(token)
            return f"{worker} does not see the cache, {folder}. Set HARNESS_CACHE to a shared folder", None
        for name in [name for name in os.environ if name.startswith("HARNESS_") and name not in variables]:
            del os.environ[name]
        os.environ.update(variables)
        try:
            function, arguments = pickle.loads(payload)  # made by the driver, as all of Dask's tasks are
        except (ImportError, AttributeError) as error:
            return f"{worker} lacks code that this command has: {error}", None
        return "", function(*arguments)

    return call


def _on_worker(root: Path, code: identity.Code, work: Callable[..., Any], job: tuple[Any, ...]) -> Any:
    installed = identity.installed_code()
    for name in code.keys() & installed.keys():
        if code[name] != installed[name]:
            raise HarnessError(f"a worker has another version of {name}. Update it, and start it again")
    with cache.using(root):
        return attempt(work, job)
