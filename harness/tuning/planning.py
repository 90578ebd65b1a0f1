"""From a request to tune to a goal, and the plan that says what its winner is scored on."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import InputError, Unavailable
from ..pipeline.chains import OneChain
from ..pipeline.config import Options
from ..pipeline.plan import Plan, make_plan
from ..pipeline.selection import ReadyTask, Selection, select_tasks
from ..pipeline.settings import Layer
from .candidates import development_tasks
from .goals import Goal, Objective, TradeOff

BUDGET = 1.0


def plan_study(
    method: OneChain,
    task: str | Sequence[str] | None,
    objective: str | None,
    budget: float | None,
    pareto: bool,
    options: Options,
) -> tuple[Plan, Goal]:
    if objective is None:
        plan = _plan(method, "all" if task is None else task, options)
        return plan, TradeOff(development_tasks(plan), BUDGET if budget is None else budget, pareto)
    if budget is not None or pareto:
        raise InputError("--budget and --pareto trade quality for interpretability, so not with --objective")
    if not (isinstance(objective, str) and objective.strip()):
        raise InputError(f"--objective takes one task, such as classification:FILE, not {objective!r}")
    also = [task] if isinstance(task, str) else list(task or [])
    return _for_objective(objective, _plan(method, [*also, objective], options))


def _plan(method: OneChain, task: str | Sequence[str], options: Options) -> Plan:
    plan = make_plan([method], task, options)
    for reason in plan.skipped.values():
        raise Unavailable(reason)
    if len({job.row_key for job in plan.jobs}) > 1:
        raise InputError("tune takes one method or chain, and no grid")
    return plan


def _for_objective(objective: str, plan: Plan) -> tuple[Plan, Objective]:
    """The plan has the objective among its tasks, and is left with only the test part in its place."""
    selection = select_tasks(objective, plan.config, Layer({}))
    for reason in selection.unavailable.values():
        raise Unavailable(reason)
    if len(selection.ready) != 1:
        names = [ready.task.name for ready in selection.ready]
        found = f"{len(names)}, such as {names[0]}" if names else "none"
        raise InputError(f"--objective takes one dataset or file, but {objective} names {found}")
    asked = selection.ready[0]
    if asked.task.part:
        raise InputError(f"--objective divides the task itself, so leave out #{asked.task.part}")

    same = [ready for ready in plan.selection.ready if _is_same(ready, asked)]
    whole = next(ready for ready in same if not ready.task.part)  # with the options of --set
    request = asked.requested_as if ":" in asked.task.name else asked.task.name
    tuning, test = (
        ReadyTask.of(whole.task.variant(part), f"{request}#{part}", whole.settings)
        for part in ("tuning", "test")
    )
    others = [ready for ready in plan.selection.ready if ready not in same]
    # A request such as `all` would bring the whole of the objective back, so its tasks are named one by one.
    too_wide = {ready.requested_as for ready in same}
    requests = [each.task.name if each.requested_as in too_wide else each.requested_as for each in others]
    reported = Selection(list(dict.fromkeys([test.requested_as, *requests])), [test, *others])
    return replace(plan, selection=reported), Objective([tuning], request)


def _is_same(ready: ReadyTask, other: ReadyTask) -> bool:
    """A file goes by its content, however its path is spelled."""
    if ":" not in other.task.name:
        return ready.task.name.partition("#")[0] == other.task.name
    return type(ready.task) is type(other.task) and [*ready.data.checksums.values()] == [
        *other.data.checksums.values()
    ]
