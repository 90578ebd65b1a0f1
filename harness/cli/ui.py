import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..errors import HarnessError, InputError
from ..runtime.terminal import say
from . import options as o

if TYPE_CHECKING:
    from ..results.store import Store

HOST = "127.0.0.1"


def ui(out: o.Out = o.OUT, port: Annotated[int, Option(min=1, max=65535)] = 5000) -> None:
    """Open MLflow's UI on the runs. It listens on this machine only."""
    from ..results.store import Store

    store = Store(out, create=False)
    if store.uri.startswith("http"):
        return say("The runs are on the server that MLFLOW_TRACKING_URI names, which has its own UI.")
    _refuse_busy(port)
    say("Starting MLflow.", "dim")
    with _serving(store, port) as server, suppress(KeyboardInterrupt):
        page = store.runs_page()  # while the server starts
        while server.poll() is None and not _answers(port):
            time.sleep(0.2)
        if server.poll() is None:
            say(f"Open http://{HOST}:{port}{page}")
            say("Tick some runs and press Compare. Ctrl-C stops the server.", "dim")
        if server.wait():
            raise HarnessError(f"MLflow's server stopped with status {server.returncode}")


def _refuse_busy(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except PermissionError:
        raise InputError(f"Port {port} is not open to you. Choose another with --port.") from None
    except OSError:
        raise InputError(
            f"Port {port} is in use. Stop what serves there, or choose another --port."
        ) from None


@contextmanager
def _serving(store: "Store", port: int) -> Iterator[subprocess.Popen[bytes]]:
    import psutil

    command = [sys.executable, "-P", "-m", "mlflow", "server", "--backend-store-uri", store.uri]
    command += ["--artifacts-destination", str(store.artifacts), "--host", HOST, "--port", str(port)]
    command += ["--workers", "1", "--uvicorn-opts", "--log-level warning"]
    settings = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}  # several processes that nothing here needs
    settings["PYTHONWARNINGS"] = "ignore"  # of MLflow's own code, which a user cannot act on
    server = subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.DEVNULL)
    try:
        yield server
    finally:
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(server.pid).children(recursive=True):
                child.terminate()
        server.terminate()
        server.wait()


def _answers(port: int) -> bool:
    from http.client import HTTPConnection, HTTPException  # unlike urllib, it never goes through a proxy

    with suppress(OSError, HTTPException), closing(HTTPConnection(HOST, port, timeout=5)) as connection:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    return False
