from pathlib import Path
from typing import Annotated

from typer import Argument

from ..errors import unknown
from . import options as o
from . import output

TOPICS = ["methods", "tasks", "families", "metrics", "configs", "runs", "studies"]


def show(
    what: Annotated[str, Argument(help=f"{', '.join(TOPICS)}, or one method's name.")] = "methods",
    out: o.Out = o.OUT,
) -> None:
    """Show what there is to choose from, or a method's parameters."""
    match what:
        case "methods":
            _methods()
        case "tasks" | "datasets":
            _tasks()
        case "families":
            _families()
        case "metrics":
            _metrics()
        case "configs":
            _configs()
        case "runs":
            _runs(out)
        case "studies":
            _studies(out)
        case _:
            _parameters(what)


def _methods() -> None:
    from .. import descriptions, registry
    from ..method import Trainer

    rows = [
        [name, "trainer" if issubclass(kind, Trainer) else "transform", descriptions.of_method(name)]
        for name, kind in registry.methods().items()
    ]
    output.table(["method", "kind", ""], rows, left=3)


def _tasks() -> None:
    from .. import descriptions, registry

    rows = []
    for name, task in registry.tasks().items():
        headline = ", ".join(task.headline) + ("" if task.ranked else " (unranked)")
        rows.append([name, headline, descriptions.of_dataset(name), task.credit, task.licence])
    output.table(["task", "headline", "", "credit", "licence"], rows, left=5)


def _families() -> None:
    from .. import descriptions, registry

    names = ["overall", "quality", *registry.families()]
    output.table(["family", ""], [[name, descriptions.of_family(name)] for name in names], left=2)


def _metrics() -> None:
    from .. import descriptions, registry

    rows = dict.fromkeys(
        (
            task.family,
            metric,
            "higher" if scale.direction > 0 else "lower",
            descriptions.of_metric(name, metric, scale),
        )
        for name, task in registry.tasks().items()
        for metric, scale in {**task.headline, **task.secondary}.items()
    )
    families = registry.families()
    in_order = sorted(rows, key=lambda row: families.index(row[0]))
    output.table(["family", "metric", "better", ""], in_order, left=4)


def _configs() -> None:
    from ..pipeline import config

    texts = {name: (config.NAMED / f"{name}.toml").read_text(encoding="utf-8") for name in config.names()}
    output.table(
        ["config", ""], [[name, text.split("\n")[0].lstrip("# ")] for name, text in texts.items()], left=2
    )


def _runs(out: str) -> None:
    from ..results.identity import installed_code, is_superseded
    from ..results.store import Store

    installed = installed_code()
    rows = []
    for record in reversed(Store(out, create=False).summaries()):
        marks = []
        if any(is_superseded(result.code, installed) for result in record.results):
            marks.append("earlier rules")
        if is_superseded(record.code, installed):
            marks.append("earlier code")
        counts = [str(record.seed), str(len(record.results))]
        rows.append([record.run_id, record.label, record.source, *counts, ", ".join(marks)])
    output.table(["run", "row", "input", "seed", "tasks", ""], rows, left=3)


def _studies(out: str) -> None:
    from ..io.outputs import out_folder
    from ..tuning import storage

    for folder in storage.folders(out_folder(out)):
        trials = storage.trials_of(storage.load(folder))
        headers = ["setting", *(trials[0].scores if trials else [])]
        output.table(headers, [trial.cells() for trial in trials], title=folder.name)


def _parameters(name: str) -> None:
    from .. import own_methods, registry

    kind = (
        own_methods.from_file(name, Path())
        if own_methods.is_reference(name)
        else registry.methods().get(name)
    )
    if not kind:
        raise unknown("list", name, [*TOPICS, *registry.methods()])
    rows = [
        [key, str(field.default), "yes" if key in kind.space else "", field.description or ""]
        for key, field in kind.model_fields.items()
    ]
    output.table(["parameter", "default", "tuned", ""], rows, left=4, title=f"{name} ({kind.citation})")
