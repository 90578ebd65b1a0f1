"""One tuning study, from a plan to its winner and the config that reproduces it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from ..errors import InputError
from ..io import cache
from ..io.escaping import as_command
from ..pipeline.config import Options, settings_of
from ..pipeline.executors import executor_for
from ..pipeline.plan import Plan
from ..pipeline.runner import prepare_inputs
from ..pipeline.settings import overrides
from ..results.identity import depends_on_threads
from ..results.store import Store
from ..runtime.terminal import say
from ..task import QUALITY
from . import plots
from .candidates import space_of, with_params
from .goals import Goal, Objective, TradeOff
from .search import Search
from .trials import Study, Trial, front_of


def search(plan: Plan, goal: Goal, trials: int, options: Options) -> Study:
    if trials < 1:
        raise InputError(f"trials={trials}: a study needs at least one")
    job = plan.jobs[0]
    space = space_of(job, settings_of(options).values, isinstance(goal, Objective))
    prepare_inputs([job], [*goal.tasks, *plan.selection.ready], plan.config.language is not None)
    say(f"Tuning {', '.join(space)} for {goal}.")
    if warning := _unseen_files(plan, goal):
        say(warning, "yellow")
    store = Store(options.get("out"))
    with executor_for(options.get("scheduler")) as executor:
        searcher = Search(job, space, goal, plan.vocabulary, store, executor)
        with searcher.opened():
            searcher.extend_to(trials)
            study = _conclude(searcher)
    _publish(study, plan, searcher)
    if warning:
        study.report.note(warning)
    if all(trial.error for trial in study.trials):
        study.report.fail(job.method, job.seed, f"every trial failed. The last: {study.trials[-1].error}")
    return study


def _unseen_files(plan: Plan, goal: Goal) -> str:
    """Whoever names a file in --task may expect it to steer the search."""
    files = [ready.task for ready in plan.selection.ready if ":" in ready.task.name]
    if isinstance(goal, Objective) or not (own := [task.name for task in files if task.family in QUALITY]):
        return ""
    return (
        f"This study is not tuned for {own[0]}, since --task only scores the winner. "
        f"To tune for it, give {as_command(['--objective', own[0]])}"
    )


def _conclude(searcher: Search) -> Study:
    """The best of many trials is partly luck, so it has to beat the defaults again, on more seeds."""
    goal = searcher.goal
    baseline = searcher.baseline()
    defaults = searcher.defaults()
    trials = searcher.trials()
    main = goal.maximised[0]
    within = [each for each in [defaults, *trials] if not each.error and goal.shortfall(each, baseline) <= 0]
    winner = max(within, key=lambda trial: (trial.scores[main], *trial.scores.values()), default=None)
    if winner and winner is not defaults and not defaults.error:
        on = [main] if defaults in within else goal.names
        if not set(on) & set(searcher.leads_over_defaults(winner)):
            winner = defaults
    found: dict[str, Any] = {"baseline": baseline, "defaults": defaults, "trials": trials, "winner": winner}
    if isinstance(goal, TradeOff):
        plot = searcher.folder / "trade-off.png"
        return Study(**found, front=front_of(trials), budget=goal.budget, plot=plot)
    return Study(**found, objective=goal.settings["objective"], plot=searcher.folder / "trials.png")


def _publish(study: Study, plan: Plan, searcher: Search) -> None:
    plots.draw(study, searcher.space)
    searcher.store.attach(searcher.run_id, study.plot)
    if study.winner:
        study.config = searcher.folder / "best.toml"
        _write_config(study.config, plan, [study.winner], tuned=not study.kept_defaults)
        searcher.store.attach(searcher.run_id, study.config)
    if study.objective and study.winner and not (study.kept_defaults or study.defaults.error):
        study.defaults_config = searcher.folder / "defaults.toml"
        _write_config(study.defaults_config, plan, [study.defaults], tuned=False)
    if len(searcher.goal.maximised) > 1 and study.front:
        study.front_config = searcher.folder / "front.toml"
        _write_config(study.front_config, plan, study.front, tuned=True)


def _write_config(path: Path, plan: Plan, trials: Sequence[Trial], tuned: bool) -> None:
    """A config that runs these trials' settings from any folder."""
    config, job = plan.config, plan.jobs[0]

    def entry(trial: Trial) -> Mapping[str, Any]:
        own = overrides(with_params(job, trial.params).steps, config.layers)
        return {"method": job.reference, "set": own, "tuned": tuned}

    table = {
        "extends": config.name,
        "corpus": config.corpus if config.corpus_named else None,
        "vectors": config.vectors,
        "vocabulary": config.vocabulary,
        **config.text_options,
        "tasks": plan.selection.requests,
        "seeds": config.seeds,
        "threads": config.threads if depends_on_threads(job.steps) else None,
        "set": {key: value for ready in plan.selection.ready for key, value in ready.settings.items()}
        or None,
        "methods": [entry(trial) for trial in trials],
    }
    with cache.atomic(path) as draft:
        given = {key: value for key, value in table.items() if value is not None}
        draft.write_text(tomli_w.dumps(given), encoding="utf-8")
