import os
import subprocess
import sys
from typing import Annotated

from typer import Exit, Option

from ..runtime.terminal import say
from . import options as o


def ui(out: o.Out = o.OUT, port: Annotated[int, Option(min=1, max=65535)] = 5000) -> None:
    """Open MLflow's UI on the runs. It listens on this machine only."""
    from ..results.store import Store

    store = Store(out, create=False)
    if store.uri.startswith("http"):
        return say("The runs are on the server that MLFLOW_TRACKING_URI names, which has its own UI.")
    say(f"Open http://127.0.0.1:{port}/#/experiments/{store.experiment}/runs, tick two runs, press Compare.")
    server = [
        "server",
        "--backend-store-uri",
        store.uri,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "--workers",
        "1",
    ]
    server += ["--artifacts-destination", str(store.artifacts)]
    os.environ["MLFLOW_SERVER_ENABLE_JOB_EXECUTION"] = "false"  # several processes that nothing here needs
    command = [sys.executable, "-P", "-m", "mlflow", *server]
    if os.name == "nt":  # there, exec leaves the server running behind the prompt, deaf to Ctrl-C
        raise Exit(subprocess.call(command))
    os.execv(sys.executable, command)
