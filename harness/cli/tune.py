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
    scheduler: o.Scheduler = None,
    out: o.Out = o.OUT,
    save: o.Save = None,
    as_json: o.Json = False,
) -> None:
    """Find the most interpretable setting whose quality stays within a budget. Run it again to go on."""
    from ..tuning import tune as tuning

    study = tuning.tune(
        method, trials, task or "all", budget=budget, pareto=pareto, save=save, **o.gathered(context)
    )
    if as_json:
        output.print_json(study.to_json())
    else:
        rows = []
        for trial in [study.baseline, *sorted(study.trials, key=lambda trial: list(trial.params.values()))]:
            marks = {
                "chosen": trial is study.winner,
                "front": trial in study.front,
                "failed": bool(trial.error),
            }
            scores = ["", ""] if trial.error else [f"{trial.quality:.2f}", f"{trial.interpretability:.2f}"]
            rows.append([trial.label, ", ".join(name for name in marks if marks[name]), *scores])
        output.table(
            ["setting", "", "quality", "concept recall"], rows, left=2, title="On the development items"
        )
        output.scores(study.report.records)
    output.remarks(study.report)
    if study.winner:
        say(f"Chosen: {study.winner.label}. Reproduce it with: harness run --config {study.config}")
    else:
        say(
            f"No trial kept its quality within {budget:g} of the baseline's. Raise --trials or --budget.",
            "yellow",
        )
    say(f"The trade-off: {study.plot}")
    raise Exit(study.report.exit_status)
