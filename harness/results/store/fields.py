"""A record as MLflow's UI shows it: its name, parameters, metrics, tags and dataset."""

import json
import platform
import re
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import PurePath
from statistics import fmean
from typing import Any

from ...stats.intervals import Estimate
from .. import points
from ..commands import command, values_of
from ..records import Record

LIBRARIES = ("embedding-harness", "numpy", "numba", "scipy", "scikit-learn", "gensim", "nltk", "mlflow")
TEXT_OPTIONS = ("language", "tokens", "column", "encoding")
# MLflow sorts metrics by name, so these start with their place in this list.
HEADLINES = (
    "overall",
    "quality",
    "interpretability",
    "fairness",
    "similarity",
    "analogy",
    "classification",
    "categorization",
    "coverage",
)
LONGEST_TAG = 5000  # that every version of the server takes

Metric = tuple[str, float, int]  # a name, a value and a step


def allowed_name(text: str) -> str:
    """MLflow allows few characters in a name, and nothing that reads as a path out of a folder."""
    parts = (re.sub(r"[^\w.\- ]|^\.", "_", part) for part in text.replace(":", "/").split("/") if part)
    return "/".join(parts)[-250:].lstrip("/")


def headline_name(name: str) -> str:
    """A plug-in's family comes after ours."""
    return f"{HEADLINES.index(name) + 1} {name}" if name in HEADLINES else f"9 points/{name}"


def name(record: Record) -> str:
    """What most often differs comes first, since the table cuts names short."""
    parts = [record.label, f"seed {record.seed}", record.source]
    configs = values_of("--config", record.arguments)
    parts += [f"config {config}" for config in configs if config not in ("standard", record.source)]
    parts += [f"{key}={value}" for key, value in _options(record).items()]
    if (requests := _requests(record)) != ["all"]:
        more = f" and {len(requests) - 1} more" if len(requests) > 1 else ""
        parts.append(f"on {requests[0]}{more}" if requests else "not scored")
    return ", ".join(parts)


def _requests(record: Record) -> list[str]:
    """With a file by its name alone."""
    named = (result.requested_as.partition(":") for result in record.results)
    return list(dict.fromkeys(kind + colon + PurePath(file).name for kind, colon, file in named))


def _options(record: Record) -> dict[str, Any]:
    """What changes a score besides the method's parameters, where it is not at its default."""
    found: dict[str, Any] = {
        key: value for key in TEXT_OPTIONS for value in values_of(f"--{key}", record.arguments)
    }
    if "--keep-case" in record.arguments:
        found["keep_case"] = True
    if record.restriction:
        found["vocabulary"] = f"{record.words:,} words ({record.restriction[:6]})"
    elif asked := values_of("--vocabulary", record.arguments):  # all that a failed run has
        found["vocabulary"] = asked[0]
    return found | {key: value for result in record.results for key, value in result.settings.items()}


def params(record: Record) -> dict[str, Any]:
    source = "corpus" if record.trained else "vectors"
    own = {"method": record.method, "seed": record.seed, "threads": record.threads, source: record.source}
    own |= {"tasks": ", ".join(_requests(record)) or "none", "vocabulary": "all", **_options(record)}
    # A method's parameter may have the name of an option.
    return own | {f"method.{key}" if key in own else key: value for key, value in record.params.items()}


def family_points(record: Record) -> dict[str, Estimate]:
    """As on the board, but of this one seed."""
    found = points.summarise(points.family_points([result] for result in record.results if result.ranked))
    return dict(sorted(found.items(), key=lambda item: headline_name(item[0])))


def headlines(record: Record) -> Iterator[Metric]:
    """Rounded, since the table of runs shows every digit."""
    for family, estimate in family_points(record).items():
        yield headline_name(family), round(estimate.value, 2), 0
    ranked = [result for result in record.results if result.ranked]
    coverages = [score.coverage for each in ranked for score in each.scores if score.metric in each.headline]
    if coverages:
        yield headline_name("coverage"), round(100 * fmean(coverages), 2), 0


def losses(record: Record) -> Iterator[Metric]:
    """A step is a percentage of the training, so that curves of any length lie side by side."""
    trainer = None
    if record.trained:
        methods = (each.removeprefix("method ") for each in record.code if each.startswith("method "))
        trainer = next(methods, record.method)
    for step, curve in record.embedding.curves.items():
        for count, loss in enumerate(curve, 1):
            yield "loss" if step == trainer else f"loss/{step}", loss, round(100 * count / len(curve))


def metrics(record: Record) -> Iterator[Metric]:
    yield "seconds/train", record.embedding.seconds, 0
    yield "seconds/evaluate", sum(result.seconds for result in record.results), 0
    yield "peak_memory_mb/train", record.embedding.peak_mb, 0
    yield "peak_memory_mb/evaluate", record.evaluation_peak_mb, 0
    yield "size/words", record.words, 0
    yield "size/dim", record.dim, 0
    yield "size/bytes_per_word", record.bytes_per_word, 0
    yield from losses(record)
    for result in record.results:
        for score in result.scores:
            yield f"{result.task}/{score.metric}", score.value, 0


def seconds_of_work(record: Record) -> float:
    return record.embedding.seconds + sum(result.seconds for result in record.results)


def tags(record: Record) -> dict[str, str]:
    checksums = {"corpus" if record.trained else "vectors": record.source_checksum, **record.lexicons}
    checksums |= {result.task: result.checksum for result in record.results}
    return {
        "harness.command": command(record, [record.seed], record.results)[:LONGEST_TAG],
        "harness.digest": record.embedding.digest,
        **{allowed_name(f"checksum/{name}"): checksum for name, checksum in checksums.items()},
        **_versions(),
    }


@cache
def _versions() -> dict[str, str]:
    return {"version.python": platform.python_version()} | {f"version.{n}": version(n) for n in LIBRARIES}


def dataset(record: Record) -> Any:
    """The corpus or the outside vectors, as MLflow's `DatasetInput`."""
    from mlflow.entities import Dataset, DatasetInput, InputTag

    paths = values_of("--corpus" if record.trained else "--vectors", record.arguments)
    found = Dataset(
        name=record.source[:500],
        digest=record.source_checksum[:8],
        source_type="local",
        source=json.dumps({"uri": (", ".join(paths) or record.source)[:LONGEST_TAG]}),
        profile=json.dumps({"num_elements": record.tokens}) if record.tokens else None,
    )
    return DatasetInput(found, [InputTag("mlflow.data.context", "training" if record.trained else "input")])
