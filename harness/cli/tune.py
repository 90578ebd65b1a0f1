from typing import Annotated

from typer import Context, Exit, Option

from ..runtime.terminal import say
from . import options as o
from . import output


def tune(
    context: Context,
    method: Annotated[str, Option(help="One method or chain.")],
    trials: Annotated[int, Option(help="How many the study should have in all.")] = 12,
    budget: Annotated[float, Option(help="The points of quality that may be given up.")] = 1.0,
    pareto: Annotated[
        bool, Option("--pareto", help="Search the whole front, and test every point on it.")
    ] = False,
    task: o.Tasks = None,
    config: o.Config = None,
    corpus: o.Corpus = None,
    vectors: o.Vectors = None,
    set: o.Set = None,
    seed: o.Seeds = None,
    threads: o.Threads = None,
    vocabulary: o.Vocabulary = None,
    language: o.Language = None,
    tokens: o.Tokens = None,
    keep_case: o.KeepCase = None,
    column: o.Column = None,
    encoding: o.Encoding = None,
    scheduler: o.Scheduler = None,
    out: o.Out = o.OUT,
    save: o.Save = None,
    as_json: o.Json = False,
) -> None:
    """Find the most interpretable setting whose quality stays within a budget. Run it again to go on."""
    from .. import api

    study = api.tune(
        method, trials, task or "all", budget=budget, pareto=pareto, save=save, **o.gathered(context)
    )
    if as_json:
        output.print_json(study.to_json())
    else:
        rows = []
        in_order = sorted(study.trials, key=lambda trial: list(trial.params.values()))
        for trial in [study.baseline, study.defaults, *in_order]:
            marks = {
                "baseline": trial is study.baseline,
                "defaults": trial is study.defaults,
                "chosen": trial is study.winner,
                "front": trial in study.front,
            }
            rows.append([*trial.cells(), ", ".join(name for name in marks if marks[name])])
        output.table(["setting", "quality", "interpretability", ""], rows, title="On the development items")
        output.scores(study.report.records)
    output.remarks(study.report)
    if study.kept_defaults:
        say("No trial beat the defaults by more than the noise, so they are kept.")
    if study.winner:
        say(f"Chosen: {study.winner.label}. Reproduce it with: harness run --config {study.config}")
    else:
        say(
            f"No trial kept its quality within {budget:g} of the baseline's. Raise --trials or --budget.",
            "yellow",
        )
    say(f"The trade-off: {study.plot}")
    raise Exit(study.report.exit_status)
