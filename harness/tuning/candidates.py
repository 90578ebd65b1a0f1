"""What a study may vary, what it is compared with, and what it may look at."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .. import registry
from ..errors import InputError, Unavailable
from ..method import Method, Trainer
from ..pipeline.job import Job
from ..pipeline.plan import Plan
from ..pipeline.selection import ReadyTask
from ..pipeline.settings import flatten


def space_of(job: Job, fixed: Mapping[str, Any], has_objective: bool = False) -> dict[str, Any]:
    """STEP.KEY and its range, for the steps that the user named.

    For interpretability, a plain trainer is only the base of a tunable transform.
    """
    tunable = [step for step in job.steps if step.space]
    if tunable and isinstance(trainer := tunable[0], Trainer):
        is_base = len(tunable) > 1 and trainer.control() is None and not has_objective
        is_implied = type(trainer) is registry.default_trainer() and not job.method.startswith(trainer.name)
        if is_base or is_implied:
            tunable.pop(0)
    space = {
        f"{step.name}.{key}": values
        for step in tunable
        for key, values in step.space.items()
        if key not in fixed and f"{step.name}.{key}" not in fixed
    }
    if not space:
        raise InputError(
            f"{job.method} has nothing to tune: it declares no search space, or --set fixes all of it"
        )
    return space


def params_of(job: Job, space: Mapping[str, Any]) -> dict[str, Any]:
    """The job's own values of what is searched."""
    values = {f"{step.name}.{key}": value for step in job.steps for key, value in step}
    return {name: values[name] for name in space}


def with_params(job: Job, params: Mapping[str, Any]) -> Job:
    """The job with these STEP.KEY values."""

    def changed(step: Method) -> Method:
        own = {key: params[name] for key, _ in step if (name := f"{step.name}.{key}") in params}
        return step.model_validate(dict(step) | own)

    steps = tuple(map(changed, job.steps))
    names = {*params, *(name.rpartition(".")[2] for name in params)}
    searched = {key: value for key, value in flatten(steps).items() if key in names}
    return replace(job, steps=steps, chosen={**job.chosen, **searched})


def for_tuning(job: Job) -> Job:
    """The job, kept from the items that it will be measured on."""
    return replace(job, steps=tuple(step.for_tuning() for step in job.steps))


def control_of(job: Job) -> Job:
    """The same training without what the method adds to it, or the outside vectors as they are."""
    if not job.trained:
        return replace(job, steps=(), method=registry.unchanged().name, chosen={})
    trainer = job.steps[0]
    control = trainer.control() or trainer
    changed = {key: value for key, value in control if value != getattr(trainer, key)}
    return replace(job, steps=(control,), method=trainer.name, chosen=changed)


def development_tasks(plan: Plan) -> list[ReadyTask]:
    if language := plan.config.foreign_language:
        raise InputError(
            f"--language {language} has no development sets to tune interpretability on. "
            "Name a task to tune for, such as --objective classification:FILE"
        )
    suite = [task for task in registry.tasks().values() if task.suite == plan.config.suite]
    asked = [ready.task for ready in plan.selection.ready]
    ranked = list({task.name: task for task in [*suite, *asked] if task.ranked}.values())
    taught = {key: value for step in plan.jobs[0].steps for key, value in step.task_options().items()}
    ready = []
    for task in suite:
        if variant := task.for_tuning(ranked):
            options = {key: value for key, value in taught.items() if key in variant.options}
            try:
                ready.append(ReadyTask.of(variant.model_copy(update=options)))
            except Unavailable as error:
                raise Unavailable(f"tuning needs its development sets: {error}") from None
    return ready
