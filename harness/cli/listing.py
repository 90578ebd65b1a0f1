from typing import Annotated

from typer import Argument

from ..errors import unknown
from . import options as o
from . import output

LISTS = ["methods", "tasks", "configs", "runs"]


def show(
    what: Annotated[str, Argument(help="methods, tasks, configs, runs, or one method's name.")] = "methods",
    out: o.Out = o.OUT,
) -> None:
    """Show what there is to choose from, or a method's parameters."""
    from .. import registry
    from ..method import Trainer
    from ..pipeline import config

    if what == "methods":
        rows = [
            [
                name,
                "trainer" if issubclass(kind, Trainer) else "transform",
                (kind.__doc__ or "").split("\n")[0],
            ]
            for name, kind in registry.methods().items()
        ]
        output.table(["method", "kind", ""], rows, left=3)
    elif what in ("tasks", "datasets"):
        rows = [
            [name, ", ".join(task.headline) + " (unranked)" * (not task.ranked), task.credit, task.licence]
            for name, task in registry.tasks().items()
        ]
        output.table(["task", "headline", "credit", "licence"], rows, left=4)
    elif what == "configs":
        texts = {name: (config.NAMED / f"{name}.toml").read_text(encoding="utf-8") for name in config.names()}
        output.table(
            ["config", ""], [[name, text.split("\n")[0].lstrip("# ")] for name, text in texts.items()], left=2
        )
    elif what == "runs":
        from ..results.store import Store

        records = Store(out, create=False).records()
        rows = [
            [each.run_id, each.label, each.source, str(each.seed), str(len(each.results))] for each in records
        ]
        output.table(["run", "row", "input", "seed", "tasks"], rows, left=3)
    elif kind := registry.methods().get(what):
        fields = kind.model_fields.items()
        rows = [
            [name, str(field.default), "yes" * (name in kind.space), field.description or ""]
            for name, field in fields
        ]
        output.table(["parameter", "default", "tuned", ""], rows, left=4, title=f"{what} ({kind.citation})")
    else:
        raise unknown("list", what, [*LISTS, *registry.methods()])
