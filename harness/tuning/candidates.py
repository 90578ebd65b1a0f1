"""What a study may vary, what it is compared with, and what it may look at."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from .. import registry
from ..errors import InputError, Unavailable
from ..method import Method, Trainer
from ..pipeline.config import load
from ..pipeline.job import Job
from ..pipeline.plan import Plan
from ..pipeline.selection import ReadyTask
from ..pipeline.settings import flatten, overrides
from ..results.commands import set_arguments, values_of


def space_of(job: Job, fixed: Mapping[str, Any], has_objective: bool = False) -> dict[str, Any]:
    """STEP.KEY and its range, for the steps that the user named.

    For interpretability, a plain trainer is only the base of a tunable transform.
    """
    tunable = [step for step in job.steps if step.space]
    if tunable and isinstance(trainer := tunable[0], Trainer):
        is_base = len(tunable) > 1 and trainer.control() is None and not has_objective
        if is_base or _has_implied_trainer(job):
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


def _has_implied_trainer(job: Job) -> bool:
    return len(job.steps) > len(job.method.split("+"))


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


def with_true_arguments(job: Job) -> Job:
    """The job, with the arguments that give the steps that it now has."""
    arguments = []
    words = iter(job.arguments)
    for word in words:
        if word == "--set":
            next(words)
        else:
            arguments.append(word)
    base = load(values_of("--config", arguments)[0])
    return replace(job, arguments=arguments + set_arguments(overrides(job.steps, base.layers)))


def control_of(job: Job) -> Job:
    """The same training without what the method adds to it, or the outside vectors as they are."""
    arguments = list(job.arguments)
    place = arguments.index("--method") + 1
    if not job.trained:
        arguments[place] = registry.unchanged().name
        return replace(job, steps=(), method=arguments[place], chosen={}, arguments=arguments)
    trainer = job.steps[0]
    control = trainer.control() or trainer
    own = {key: value for key, value in job.chosen.items() if key in type(trainer).model_fields}
    changed = {key: value for key, value in control if value != getattr(trainer, key)}
    arguments[place] = trainer.name if _has_implied_trainer(job) else arguments[place].split("+")[0]
    return replace(job, steps=(control,), method=trainer.name, chosen=own | changed, arguments=arguments)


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
            request = f"{task.name}#development"
            settings = {f"{task.family}.{key}": value for key, value in options.items()}
            try:
                ready.append(ReadyTask.of(variant.model_copy(update=options), request, settings))
            except Unavailable as error:
                raise Unavailable(f"tuning needs its development sets: {error}") from None
    return ready
