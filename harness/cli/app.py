"""The command line, a file a verb. Each imports its machinery only when it runs."""

import io
import signal
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from ..errors import HarnessError
from ..runtime.terminal import say
from . import cache, check, compare, data, delete, inspect, leaderboard, listing, rescore, run, tune, ui
from .options import StrictCommand

VERBS: dict[str, Callable[..., None]] = {
    "run": run.run,
    "tune": tune.tune,
    "check": check.check,
    "leaderboard": leaderboard.leaderboard,
    "compare": compare.compare,
    "inspect": inspect.inspect,
    "ui": ui.ui,
    "list": listing.show,
    "rescore": rescore.rescore,
    "delete": delete.delete,
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for name, verb in VERBS.items():
    app.command(name, cls=StrictCommand)(verb)
app.add_typer(data.app, name="data")
app.add_typer(cache.app, name="cache")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"harness {version('embedding-harness')}")
        raise typer.Exit


@app.callback()
def _harness(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Train, benchmark and rank static word embeddings."""


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as a batch system ends a job: save, then stop
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows has a code page that lacks most words
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except (HarnessError, OSError) as error:
        say(f"Error: {error}", "red")
        sys.exit(error.exit_status if isinstance(error, HarnessError) else 1)
