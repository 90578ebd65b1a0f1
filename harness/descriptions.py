"""What each method, family, dataset and metric is, for `harness list` and the leaderboard.

Stored runs may name a plug-in that has been removed, so every name gets an answer, if only an empty one.
"""

import inspect
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from . import registry
from .scores import Scale
from .task import family_of


@cache
def _glossary() -> dict[str, Any]:
    return tomllib.loads((files("harness.tasks") / "glossary.toml").read_text(encoding="utf-8"))


def _plain(docstring: str) -> str:
    return " ".join(docstring.replace("`", "").split())


def _summary(kind: type) -> str:
    """The first paragraph of a class's own docstring."""
    return _plain(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0])


def of_method(name: str) -> str:
    kind = registry.methods().get(name)
    return _summary(kind) if kind else ""


def citation(method: str) -> str:
    cited = getattr(registry.methods().get(method), "citation", "none")
    return "" if cited in ("none", "that of the vectors") else cited


def of_parameter(method: str, name: str) -> str:
    kind = registry.methods().get(method)
    field = kind.model_fields.get(name) if kind else None
    return _plain(field.description or "") if field else ""


def of_family(name: str) -> str:
    """Also of the two means of families, overall and quality."""
    return _glossary()["families"].get(name, f"The mean of the ranked {name} datasets.")


def of_dataset(name: str) -> str:
    if name in _glossary()["datasets"]:
        return _glossary()["datasets"][name]
    if ":" in name:
        return "A file of your own."
    task = registry.tasks().get(name)
    if task is None:
        return ""
    if task.suite == "starter":
        return "A small stand-in that needs no download."
    is_plugin = bool(registry.plugin_source(type(task)))
    return _summary(type(task)) if is_plugin else ""


def credit(dataset: str) -> str:
    task = registry.tasks().get(dataset)
    return task.credit if task else ""


def of_metric(dataset: str, metric: str, scale: Scale | None = None) -> str:
    """A variant, such as `accuracy.semantic`, goes by its main metric, and an unknown one by its scale."""
    metrics = _glossary()["metrics"]
    task = registry.tasks().get(dataset)
    is_plugin = task is not None and bool(registry.plugin_source(type(task)))
    # A plug-in's `accuracy` need not mean what ours does.
    known = {} if is_plugin else metrics.get(family_of(dataset), {}) | metrics.get(dataset, {})
    main, _, variant = metric.partition(".")
    if metric in known:
        return known[metric]
    if main in known:
        return f"A variant ({variant}) of {main}: {known[main][0].lower()}{known[main][1:]}"
    return f"A score from {scale.worst:.3g} (worst) to {scale.best:.3g} (best)." if scale else ""
