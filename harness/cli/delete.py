from typing import Annotated

from typer import Argument

from ..runtime.terminal import say
from . import options as o


def delete(
    runs: Annotated[list[str], Argument(metavar="RUN...", help="Runs' ids, their starts, or a row's name.")],
    out: o.Out = o.OUT,
) -> None:
    """Take runs off the leaderboard. MLflow's UI can restore them."""
    from .. import api

    for run_id in api.delete(*runs, out=out):
        say(f"Deleted {run_id}.")
