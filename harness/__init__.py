"""Train, benchmark and rank static word embeddings."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

# MLflow starts its telemetry on import, so this comes first in every process, workers too.
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

if TYPE_CHECKING:
    from .api import delete, evaluate, rescore, run, tune
    from .embedding import Embedding
    from .errors import HarnessError, InputError
    from .opening import load
    from .pipeline.training import train
    from .results.comparison import compare
    from .results.gate import check
    from .vectorizer import Vectorizer

__all__ = [
    "Embedding",
    "HarnessError",
    "InputError",
    "Vectorizer",
    "check",
    "compare",
    "delete",
    "evaluate",
    "load",
    "rescore",
    "run",
    "train",
    "tune",
]

_HOMES = {
    "Embedding": "embedding",
    "HarnessError": "errors",
    "InputError": "errors",
    "Vectorizer": "vectorizer",
    "check": "results.gate",
    "compare": "results.comparison",
    "delete": "api",
    "evaluate": "api",
    "load": "opening",
    "rescore": "api",
    "run": "api",
    "train": "pipeline.training",
    "tune": "api",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts quickly."""
    if name == "leaderboard":
        return import_module(".leaderboard", __name__)
    if name in _HOMES:
        return getattr(import_module(f".{_HOMES[name]}", __name__), name)
    raise AttributeError(f"module 'harness' has no attribute {name!r}")


def __dir__() -> list[str]:
    """So that a notebook completes the names that are not imported yet."""
    return sorted({*globals(), *__all__})
