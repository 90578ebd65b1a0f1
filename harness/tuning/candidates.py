"""What a study may vary, what it is compared with, and what it may look at."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .. import registry
from ..errors import InputError, Unavailable
from ..method import Method, Trainer
from ..pipeline.plan import Cell, Plan, flatten
from ..pipeline.selection import ReadyTask


def space_of(cell: Cell, fixed: Mapping[str, Any]) -> dict[str, Any]:
    """STEP.KEY and its range. A trainer that imparts nothing is only the base of a tunable transform."""
    tunable = [step for step in cell.steps if step.space]
    if len(tunable) > 1 and isinstance(tunable[0], Trainer) and "k" not in tunable[0].space:
        tunable.pop(0)
    space = {
        f"{step.name}.{key}": values
        for step in tunable
        for key, values in step.space.items()
        if key not in fixed and f"{step.name}.{key}" not in fixed
    }
    if not space or (isinstance(tunable[0], Trainer) and not cell.method.startswith(tunable[0].name)):
        raise InputError(
            f"{cell.method} has nothing to tune: it declares no search space, or --set fixes all of it"
        )
    return space


def variant(cell: Cell, params: Mapping[str, Any]) -> Cell:
    """The cell with these STEP.KEY values, and with the validation words hidden from it."""

    def changed(step: Method) -> Method:
        own = {key: params[name] for key in dict(step) if (name := f"{step.name}.{key}") in params}
        return step.model_validate(
            dict(step) | own | ({"holdout": "validation"} if "holdout" in dict(step) else {})
        )

    made = tuple(map(changed, cell.steps))
    tuned = {
        key: value
        for key, value in flatten(made).items()
        if any(name.endswith(f".{key}") or name == key for name in params)
    }
    return replace(cell, steps=made, chosen={**cell.chosen, **tuned})


def untouched(cell: Cell) -> Cell:
    """The same training without imparting or transforms, or the outside vectors as they are."""
    trainer = cell.steps[:1] if isinstance(cell.steps[0], Trainer) else ()
    plain = replace(cell, steps=trainer, method=trainer[0].name if trainer else "pretrained", chosen={})
    return variant(plain, {f"{step.name}.k": 0 for step in trainer})


def development_tasks(plan: Plan) -> list[ReadyTask]:
    suite = [task for task in registry.tasks().values() if task.suite == plan.config.suite]
    ranked = {
        task.name: task for task in [*suite, *(ready.task for ready in plan.selection.ready)] if task.ranked
    }
    taught = next(
        (dict(step)["concepts"] for step in plan.cells[0].steps[::-1] if "concepts" in dict(step)), None
    )
    tasks = [variant for task in suite if (variant := task.for_tuning(list(ranked.values())))]
    try:
        return [
            ReadyTask.of(
                task.model_copy(update={"concepts": taught})
                if taught and "concepts" in task.options
                else task
            )
            for task in tasks
        ]
    except Unavailable as error:
        raise Unavailable(f"tuning needs its development sets: {error}") from None
