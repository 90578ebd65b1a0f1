"""One tuning study, from a plan to its winner and the config that reproduces it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w

from ..errors import InputError, Unavailable
from ..io import cache
from ..pipeline.config import Options, settings_of
from ..pipeline.executors import executor_for
from ..pipeline.plan import Plan
from ..pipeline.runner import prepare_inputs
from ..pipeline.settings import overrides
from ..results.identity import depends_on_threads
from ..results.store import Store
from .candidates import development_tasks, space_of, with_params
from .search import Search
from .trials import Study, Trial, draw_trade_off, front_of


def search(plan: Plan, trials: int, budget: float, pareto: bool, options: Options) -> Study:
    if trials < 1:
        raise InputError(f"trials={trials}: a study needs at least one")
    for reason in plan.skipped.values():
        raise Unavailable(reason)
    if len({job.row_key for job in plan.jobs}) > 1:
        raise InputError("tune takes one method or chain, and no grid")
    job = plan.jobs[0]
    space = space_of(job, settings_of(options).values)
    tasks = development_tasks(plan)
    prepare_inputs([job], tasks, plan.config.language is not None)
    store = Store(options.get("out"))
    with executor_for(options.get("scheduler")) as executor:
        searcher = Search(job, space, tasks, plan.vocabulary, budget, pareto, store, executor)
        with searcher.opened():
            searcher.extend_to(trials)
            study = _conclude(searcher)
    _publish(study, plan, searcher)
    if all(trial.error for trial in study.trials):
        study.report.fail(job.method, job.seed, f"every trial failed. The last: {study.trials[-1].error}")
    return study


def _conclude(searcher: Search) -> Study:
    """The best of many trials is partly luck, so it has to beat the defaults again, on more seeds."""
    baseline = searcher.baseline()
    defaults = searcher.defaults()
    trials = searcher.trials()
    floor = baseline.quality - searcher.budget
    within = [trial for trial in [defaults, *trials] if not trial.error and trial.quality >= floor]
    winner = max(within, key=lambda trial: (trial.interpretability, trial.quality), default=None)
    if winner and winner is not defaults and not defaults.error:
        on = ["interpretability"] if defaults in within else ["interpretability", "quality"]
        if not set(on) & set(searcher.leads_over_defaults(winner)):
            winner = defaults
    return Study(
        baseline=baseline,
        defaults=defaults,
        trials=trials,
        front=front_of(trials),
        winner=winner,
        budget=searcher.budget,
        plot=searcher.folder / "trade-off.png",
    )


def _publish(study: Study, plan: Plan, searcher: Search) -> None:
    draw_trade_off(study, searcher.space)
    searcher.store.attach(searcher.run_id, study.plot)
    if study.winner:
        study.config = searcher.folder / "best.toml"
        _write_config(study.config, plan, [study.winner], tuned=not study.kept_defaults)
        searcher.store.attach(searcher.run_id, study.config)
    if searcher.pareto and study.front:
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
