"""A record as MLflow's UI shows it: parameters, metrics and tags."""

import platform
import re
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from ..commands import command
from ..records import Record

LIBRARIES = ("embedding-harness", "numpy", "numba", "scipy", "scikit-learn", "gensim", "nltk", "mlflow")


def allowed_name(text: str) -> str:
    """MLflow allows few characters in a name, and nothing that reads as a path out of a folder."""
    parts = (re.sub(r"[^\w.\- ]|^\.", "_", part) for part in text.replace(":", "/").split("/") if part)
    return "/".join(parts)[-250:].lstrip("/")


def params(record: Record) -> dict[str, Any]:
    source = "corpus" if record.trained else "vectors"
    found = record.params | {"method": record.method, "seed": record.seed, "threads": record.threads}
    found |= {source: record.source, f"checksum/{source}": record.source_checksum}
    found |= {f"checksum/{name}": checksum for name, checksum in record.lexicons.items()}
    return found | {f"checksum/{result.task}": result.checksum for result in record.results}


def metrics(record: Record) -> Iterator[tuple[str, float, int]]:
    """Each as its name, value and step."""
    yield "seconds/train", record.embedding.seconds, 0
    yield "seconds/evaluate", sum(result.seconds for result in record.results), 0
    yield "peak_memory_mb/train", record.embedding.peak_mb, 0
    yield "peak_memory_mb/evaluate", record.evaluation_peak_mb, 0
    yield "size/words", record.words, 0
    yield "size/dim", record.dim, 0
    yield "size/bytes_per_word", record.bytes_per_word, 0
    for step, curve in record.embedding.curves.items():
        for index, loss in enumerate(curve):
            yield f"loss/{step}", loss, index
    for result in record.results:
        for score in result.scores:
            yield f"{result.task}/{score.metric}", score.value, 0


def tags(record: Record) -> dict[str, str]:
    return {
        "harness.command": command(record, [record.seed], record.results)[:5000],
        "harness.digest": record.embedding.digest,
        "version.python": platform.python_version(),
        **{f"version.{name}": version(name) for name in LIBRARIES},
    }
