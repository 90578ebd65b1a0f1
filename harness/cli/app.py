"""The command line, a file a verb. Each imports its machinery only when it runs."""

import signal
import sys

import typer

from ..errors import HarnessError
from ..runtime.terminal import say
from . import check, compare, data, inspect, leaderboard, listing, run, tune, ui

app = typer.Typer(
    help="Train, benchmark and rank static word embeddings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for verb in run.run, tune.tune, check.check, leaderboard.leaderboard, compare.compare, inspect.inspect, ui.ui:
    app.command()(verb)
app.command("list")(listing.show)
app.add_typer(data.app, name="data")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as a batch system ends a job: save, then stop
    try:
        app()
    except (HarnessError, OSError) as error:
        say(f"Error: {error}", "red")
        sys.exit(error.exit_status if isinstance(error, HarnessError) else 1)
